/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/line_rows.h"

#include "analyse/caveats.h"
#include "analyse/totals.h"

LineCosts line_rows(const Report *report) {
    LineCosts lines = line_costs(report->selection, LINES_WHOLE);
    array_each(row, &lines.rows) if (row->line == UNKNOWN_LINE) row->function = NONE;
    return lines;
}

const char *line_row_place(const Report *report, const LineCost *row) {
    return row->line == UNKNOWN_LINE ? "(no line)" : short_line(report->names, row->line);
}

char *runtime_sentence(const Report *report, const LineCosts *lines) {
    Totals others = other_programs(report->selection);
    Cost in_others = 0;
    array_each(program, &others.rows) in_others += program->self;
    totals_free(&others);
    char part[100] = "";
    if (in_others)
        snprintf(part, sizeof part, "; %s is other programs, which --by=process lists",
                 report_share(report, in_others).text);
    return format_string("Start-up and runtime%s: %s (%s)%s.",
                         selected_unseen(report->selection) ? ", and [unseen]" : "",
                         report_share(report, lines->runtime).text,
                         report_cost(report, lines->runtime).text, part);
}
