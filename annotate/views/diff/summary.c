/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/diff/parts.h"
#include "views/view.h"

enum { SUMMARY_LINES = 6, SUMMARY_FUNCTIONS = 6 };

void compare_summary(const Comparison *comparison) {
    print_totals(comparison);
    print_line_changes(comparison, SUMMARY_LINES);
    print_function_changes(comparison, SUMMARY_FUNCTIONS);
}
