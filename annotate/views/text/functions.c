/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/functions.h"

#include "report/ranking.h"
#include "views/text/event_columns.h"
#include "views/text/parts.h"
#include "views/view.h"

enum { USUAL_ROWS = 30 };

bool view_functions(const Report *report) {
    EventColumns events;
    if (!event_columns_new(&events, report, SELF_BY_FUNCTION)) return false;
    const Column columns[] = {{"self", .right = true},
                              {report->selection->event->title, .right = true},
                              {"incl.", .right = true},
                              {"own", .right = true, .spare = 2},
                              {"calls", .right = true},
                              {"function", .cut = CUT_SCOPES, .least = 26},
                              {"defined in", .cut = CUT_SCOPES, .least = 18, .spare = 1}};
    const SortKey *key;
    if (!event_columns_key(&events, function_keys, offsetof(FunctionCost, function), &key))
        return false;
    FunctionCosts functions = function_costs(report->selection);
    rank_array(report, key, &functions);
    Cost least = report_least(report, 0), rest = 0;
    size_t top = report_top(report, USUAL_ROWS), shown = 0, left_out = 0;
    print_opening(report);
    Table *table = event_columns_table(&events, columns, COUNT_OF(columns));
    array_each(row, &functions) {
        bool is_thread = report->profile->functions.at[row->function].kind == FUNCTION_THREAD;
        if ((shown >= top || row->self < least) && !is_thread) {
            left_out++;
            rest += row->self;
            continue;
        }
        table_share(table, row->self);
        event_columns_cells(&events, table, row->function);
        table_cell(table, STYLE_PLAIN, "%s",
                   events.has_selected ? "" : report_cost(report, row->self).text);
        table_cell(table, STYLE_PLAIN, "%s", report_share(report, row->inclusive).text);
        table_cell(table, STYLE_PLAIN, "%s", row->own ? report_share(report, row->own).text : "");
        table_cell(table, STYLE_PLAIN, "%s", count_or_blank(row->calls).text);
        table_cell(table, function_style(report, row->function), "%s",
                   short_name(report->names, row->function));
        table_cell(table, STYLE_PLACE, "%s", function_place(report, row->function));
        shown++;
    }
    table_print(table);
    print_left_out(report, left_out, "function", rest);
    event_columns_finish(&events);
    array_free(&functions);
    return true;
}
