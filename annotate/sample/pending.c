/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sample/sample.h"

int sample_run(const Options *options, Strings *profiles) {
    (void)profiles;
    fail("--%s is not available yet", options->sample ? "sample" : "attach");
}

int view_against(const Report *report) {
    fail("--%s is not available yet", report->options->view->name);
}
