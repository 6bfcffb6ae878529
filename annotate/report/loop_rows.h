/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A loop as the summary, --loops and the page show it. */
#ifndef FLAMEGRIND_REPORT_LOOP_ROWS_H
#define FLAMEGRIND_REPORT_LOOP_ROWS_H

#include "analyse/loops.h"
#include "report/report.h"

typedef struct {
    Id line;            /* a library's loop stands at the line of yours that inlines it */
    uint32_t last_line; /* a number in the same file; 0 unless the place spans several lines */
    double each;        /* the cost of one iteration, calls included; 0 where that means nothing */
} LoopRow;

LoopRow loop_row(const Report *report, const Loop *loop);

/* `file:26-30`, or the address where no line is known. The caller frees it. */
char *loop_place(const Report *report, const Loop *loop);

/* Whether LoopRow.each has a meaning for the report's event. */
bool has_cost_per_iteration(const Report *report);

#endif
