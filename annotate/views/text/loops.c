/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/loop_rows.h"
#include "report/ranking.h"
#include "views/text/parts.h"
#include "views/view.h"

enum { USUAL_ROWS = 30 };
static const double USUAL_THRESHOLD = 0.5;

static void add_loop(Table *table, const Report *report, const Loop *loop, bool nested) {
    char *place = loop_place(report, loop);
    char *indent = nesting_indent(nested ? loop->depth : 0, "└ ");
    LoopRow row = loop_row(report, loop);
    table_share(table, loop->inclusive);
    table_cell(table, STYLE_PLAIN, "%s", report_share(report, loop->self).text);
    table_cell(table, STYLE_PLAIN, "%s", grouped(loop->entries).text);
    table_cell(table, STYLE_PLAIN, "%s", grouped(loop->iterations).text);
    table_cell(table, STYLE_PLAIN, "%s", row.each > 0 ? abbreviated(row.each).text : "");
    table_indented_cell(table, indent, STYLE_PLACE, place);
    table_cell(table, function_style(report, loop->function), "%s",
               brief_name(report->names, loop->function));
    table_cell(table, STYLE_PLAIN, "%s", source_line(report->sources, row.line));
    free(place);
    free(indent);
}

bool view_loops(const Report *report) {
    static const Column columns[] = {{"incl.", .right = true},
                                     {"self", .right = true, .spare = 1},
                                     {"entries", .right = true},
                                     {"iterations", .right = true},
                                     {"each", .right = true},
                                     {"loop", .cut = CUT_SCOPES, .least = 22},
                                     {"function", .cut = CUT_SCOPES, .least = 14},
                                     {"source", .least = 20, .spare = 2}};
    const Selection *selection = report->selection;
    const Profile *profile = selection->profile;
    const SortKey *key;
    if (!chosen_key(report, loop_keys, &key)) return false;
    print_opening(report);
    if (profile->sampled || profile->estimated) {
        print_wrapped(report, STYLE_PLAIN,
                      "No loops are known: %s profile has no control flow. Count one with: "
                      "flamegrind --loops ./app",
                      profile->sampled ? "a sampled" : "another tool's");
        return true;
    }
    Loops loops = find_loops(selection, 0);
    Cost least = report_least(report, USUAL_THRESHOLD), rest = 0, in_loops = 0;
    size_t top = report_top(report, USUAL_ROWS), shown = 0;
    bool *is_shown = allocate(loops.count, sizeof *is_shown);
    Table *table = table_new(report, columns, COUNT_OF(columns));
    Id *order = ranked_order(report, key, loops.at, loops.count, sizeof *loops.at);
    for (size_t i = 0; i < loops.count && shown < top; i++) {
        const Loop *loop = &loops.at[order[i]];
        if (loop->inclusive < least) continue;
        is_shown[order[i]] = true;
        add_loop(table, report, loop, !key);
        shown++;
    }
    array_each(loop, &loops) {
        if (loop->parent == NONE) in_loops += loop->self;
        bool inside_shown = loop->parent != NONE && is_shown[loop->parent];
        if (!is_shown[loop - loops.at] && (loop->parent == NONE || inside_shown))
            rest += loop->self;
        if (is_shown[loop - loops.at] && loop->parent != NONE && !inside_shown) rest -= loop->self;
    }
    table_print(table);
    if (shown && has_cost_per_iteration(report))
        print_wrapped(report, STYLE_FAINT, "\"each\" is %s per iteration, calls included.",
                      report->selection->event->noun);
    print_left_out(report, loops.count - shown, "loop", rest);
    print_wrapped(report, STYLE_FAINT, "Self cost outside any loop: %s.",
                  report_share(report, selection->total - in_loops).text);
    free_each(is_shown, order);
    array_free(&loops);
    return true;
}
