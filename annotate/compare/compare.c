/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/compare.h"

int compare_report(const Report *report) {
    fail("cannot compare with %s: --diff is not available yet", report->options->diff.at[0]);
}
