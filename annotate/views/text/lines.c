/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/repeats.h"
#include "report/line_rows.h"
#include "report/ranking.h"
#include "views/text/event_columns.h"
#include "views/text/parts.h"
#include "views/view.h"

enum { USUAL_ROWS = 30 };

bool view_lines(const Report *report) {
    const SortKey *key;
    LineCosts lines = line_rows(report);
    bool own = ranked_by_own(report, &lines);
    EventColumns events;
    if (!event_columns_new(&events, report, own ? OWN_BY_LINE : SELF_BY_LINE) ||
        !event_columns_key(&events, line_keys, offsetof(LineCost, line), &key)) {
        array_free(&lines.rows);
        return false;
    }
    rank_array(report, key, &lines.rows);
    const Column columns[] = {{own ? "own" : "self", .right = true},
                              {report->selection->event->title, .right = true, .spare = 3},
                              {"incl.", .right = true},
                              {"runs", .right = true, .spare = 2},
                              {"line", .cut = CUT_SCOPES, .least = 18},
                              {"function", .cut = CUT_SCOPES, .least = 12, .spare = 1},
                              {"source", .least = 24}};
    Cost least = report_least(report, 0), rest = 0;
    size_t top = report_top(report, USUAL_ROWS), shown = 0, left_out = 0;
    RepeatingLines repeating = repeating_lines(report->selection);
    print_opening(report);
    Table *table = event_columns_table(&events, columns, COUNT_OF(columns));
    array_each(row, &lines.rows) {
        Cost cost = own ? row->own : row->self;
        if (!cost) continue;
        if (shown >= top || cost < least) {
            left_out++;
            rest += cost;
            continue;
        }
        bool known = row->function != NONE;
        table_share(table, cost);
        event_columns_cells(&events, table, row->line);
        table_cell(table, STYLE_PLAIN, "%s",
                   events.has_selected ? "" : report_cost(report, cost).text);
        table_cell(table, STYLE_PLAIN, "%s", report_share(report, row->inclusive).text);
        table_cell(table, STYLE_PLAIN, "%s",
                   row->executions ? abbreviated((double)row->executions).text : "");
        table_cell(table, STYLE_PLACE, "%s", line_row_place(report, row));
        table_cell(table, known ? function_style(report, row->function) : STYLE_PLAIN, "%s",
                   known ? brief_name(report->names, row->function) : "");
        table_cell(table, STYLE_PLAIN, "%s", known ? line_text(report, row->line) : "");
        Cost repeats = repeats_of(&repeating, row->line);
        if (repeats)
            table_note(table, 4 + events.events.count, STYLE_WARM,
                       "└ %s in repeats of a rep instruction", report_share(report, repeats).text);
        shown++;
    }
    table_print(table);
    print_left_out(report, left_out, "line", rest);
    event_columns_finish(&events);
    if (own) {
        char *runtime = runtime_sentence(report, &lines);
        print_wrapped(report, STYLE_FAINT, "%s --mine='*' lists library lines too.", runtime);
        free(runtime);
    }
    array_free(&repeating);
    array_free(&lines.rows);
    return true;
}
