/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/lines.h"

#include "views/text/parts.h"
#include "views/views.h"

enum { USUAL_ROWS = 30 };

/* With none of your code in the profile, the rows are every line's, by self cost. */
int view_lines(const Report *report) {
    const Profile *profile = report->profile;
    LineCosts lines = line_costs(profile, LINES_WHOLE);
    bool own = lines.runtime < profile->selected.total;
    const Column columns[] = {{own ? "own" : "self", .right = true},
                              {cost_title(report), .right = true, .spare = 3},
                              {"incl.", .right = true},
                              {"runs", .right = true, .spare = 2},
                              {"line", .cut = CUT_SCOPES, .least = 18},
                              {"function", .cut = CUT_SCOPES, .least = 12, .spare = 1},
                              {"source", .least = 24}};
    Cost least = report_least(report, 0), rest = 0;
    size_t top = report_top(report, USUAL_ROWS), shown = 0, left_out = 0;
    print_opening(report);
    Table *table = table_new(report, columns, COUNT_OF(columns));
    array_each(row, &lines.rows) {
        Cost cost = own ? row->own : row->self;
        if (!cost) continue;
        if (shown >= top || cost < least) {
            left_out++;
            rest += cost;
            continue;
        }
        bool known = row->line != UNKNOWN_LINE;
        table_share(table, cost);
        table_cell(table, STYLE_PLAIN, "%s", report_cost(report, cost).text);
        table_cell(table, STYLE_PLAIN, "%s", report_share(report, row->inclusive).text);
        table_cell(table, STYLE_PLAIN, "%s",
                   row->executions ? abbreviated((double)row->executions).text : "");
        table_cell(table, STYLE_PLACE, "%s",
                   known ? short_line(report->names, row->line) : "(no line)");
        table_cell(table, function_style(report, row->function), "%s",
                   known ? brief_name(report->names, row->function) : "");
        table_cell(table, STYLE_PLAIN, "%s", known ? line_text(report, row->line) : "");
        shown++;
    }
    table_print(table);
    print_left_out(report, left_out, "line", rest);
    if (own)
        print_wrapped(report, STYLE_FAINT,
                      "Start-up and runtime: %s (%s). --mine='*' lists library lines too.",
                      report_share(report, lines.runtime).text,
                      report_cost(report, lines.runtime).text);
    array_free(&lines.rows);
    return 0;
}
