/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/line_rows.h"

LineCosts line_rows(const Report *report) {
    LineCosts lines = line_costs(report->selection, LINES_WHOLE);
    array_each(row, &lines.rows) if (row->line == UNKNOWN_LINE) row->function = NONE;
    return lines;
}

const char *line_row_place(const Report *report, const LineCost *row) {
    return row->line == UNKNOWN_LINE ? "(no line)" : short_line(report->names, row->line);
}
