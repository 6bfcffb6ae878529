/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/loop_rows.h"

#include <inttypes.h>

bool has_cost_per_iteration(const Report *report) {
    return report->selection->event->measures == MEASURES_INSTRUCTIONS;
}

LoopRow loop_row(const Report *report, const Loop *loop) {
    LoopRow row = {.line = loop->own_line == NONE ? loop->line : loop->own_line};
    uint32_t first = report->profile->lines.at[row.line].number;
    if (row.line == loop->line && first && loop->last_line > first) row.last_line = loop->last_line;
    if (loop->iterations && has_cost_per_iteration(report))
        row.each = (double)loop->inclusive / (double)loop->iterations;
    return row;
}

char *loop_place(const Report *report, const Loop *loop) {
    LoopRow row = loop_row(report, loop);
    if (row.line == UNKNOWN_LINE) return format_string("0x%" PRIx64, loop->address);
    const char *first = short_line(report->names, row.line);
    return row.last_line ? format_string("%s-%u", first, row.last_line) : copy_string(first);
}
