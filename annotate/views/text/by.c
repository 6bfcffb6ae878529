/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/totals.h"
#include "report/ranking.h"
#include "views/text/parts.h"
#include "views/view.h"

#include <inttypes.h>

enum { USUAL_ROWS = 30 };

static const char *const kinds[] = {[BY_PROCESS] = "process",
                                    [BY_BINARY] = "object",
                                    [BY_CRATE] = "crate",
                                    [BY_SOURCE_FILE] = "file"};

static void print_totals(const Report *report, const Totals *totals, Grouping grouping) {
    bool processes = grouping == BY_PROCESS;
    const Column columns[] = {
        {processes ? "share" : "self", .right = true},
        {report->selection->event->title, .right = true},
        {"incl.", .right = true},
        {"own", .right = true, .spare = 1},
        {"pid", .right = true},
        {kinds[grouping], .cut = processes ? CUT_COMMAND : CUT_SCOPES, .least = 24}};
    Cost least = report_least(report, 0), rest = 0;
    size_t top = report_top(report, USUAL_ROWS), shown = 0;
    Table *table = table_new(report, columns, COUNT_OF(columns));
    array_each(row, &totals->rows) {
        if (shown >= top || row->self < least) {
            rest += row->self;
            continue;
        }
        table_share(table, row->self);
        table_cell(table, STYLE_PLAIN, "%s", report_cost(report, row->self).text);
        table_cell(table, STYLE_PLAIN, "%s",
                   processes ? "" : report_share(report, row->inclusive).text);
        table_cell(table, STYLE_PLAIN, "%s", row->own ? report_share(report, row->own).text : "");
        table_cell(table, STYLE_FAINT, "%.0" PRIu64, row->pid);
        table_cell(table,
                   grouping == BY_SOURCE_FILE ? STYLE_PLACE
                   : row->own                 ? STYLE_STRONG
                                              : STYLE_PLAIN,
                   "%s", row->name);
        shown++;
    }
    table_print(table);
    print_left_out(report, totals->rows.count - shown, "row", rest);
}

bool view_by(const Report *report) {
    const char *typed = report->options->view_argument;
    size_t grouping = 0;
    while (grouping < COUNT_OF(kinds) && strcmp(kinds[grouping], typed) != 0) grouping++;
    if (grouping == COUNT_OF(kinds))
        return refuse(report->error, "--by takes process, object, crate or file, not \"%s\"",
                      typed);
    const SortKey *key;
    if (!chosen_key(report, total_keys, &key)) return false;
    Totals totals = totals_by(report->selection, report->names, (Grouping)grouping);
    rank_array(report, key, &totals.rows);
    print_opening(report);
    print_totals(report, &totals, (Grouping)grouping);
    totals_free(&totals);
    return true;
}
