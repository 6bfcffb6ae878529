/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "pictures/pictures.h"

int view_svg(const Report *report) {
    fail("--%s is not available yet", report->options->view->name);
}

int view_html(const Report *report) {
    fail("--%s is not available yet", report->options->view->name);
}

int view_dot(const Report *report) {
    fail("--%s is not available yet", report->options->view->name);
}

int view_speedscope(const Report *report) {
    fail("--%s is not available yet", report->options->view->name);
}

int view_pprof(const Report *report) {
    fail("--%s is not available yet", report->options->view->name);
}

int view_trace(const Report *report) {
    fail("--%s is not available yet", report->options->view->name);
}

bool open_picture(const char *path) {
    warning("cannot open %s: --open is not available yet", path);
    return false;
}

void compare_svg(const Comparison *comparison) {
    view_svg(comparison->side[AFTER]);
}

void compare_html(const Comparison *comparison) {
    view_html(comparison->side[AFTER]);
}
