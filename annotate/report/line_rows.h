/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The table of lines, as the terminal and the page show it. */
#ifndef FLAMEGRIND_REPORT_LINE_ROWS_H
#define FLAMEGRIND_REPORT_LINE_ROWS_H

#include "analyse/lines.h"
#include "report/report.h"

/* LineCosts whose `function` is NONE for the cost at no known line, which is no one function's. */
LineCosts line_rows(const Report *report);

/* Whether rows rank by own cost. With none of your code in the selection, they rank by self cost.
 */
static inline bool ranked_by_own(const Report *report, const LineCosts *lines) {
    return lines->runtime < report->selection->total;
}

/* `file:line`, or "(no line)". */
const char *line_row_place(const Report *report, const LineCost *row);

/* The sentence under rows that rank by own cost, on what none of them holds. The caller frees it.
 */
char *runtime_sentence(const Report *report, const LineCosts *lines);

#endif
