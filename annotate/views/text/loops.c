/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/text/parts.h"
#include "views/views.h"

enum { USUAL_ROWS = 30 };
static const double USUAL_THRESHOLD = 0.5;

static void add_loop(Table *table, const Report *report, const Loop *loop) {
    char *place = loop_place(report, loop);
    char *indent = nesting_indent(loop->depth, "└ ");
    bool in_library = loop->own_line != NONE && loop->own_line != loop->line;
    bool has_each = loop->iterations && report->profile->selected.event == 0;
    table_share(table, loop->inclusive);
    table_cell(table, STYLE_PLAIN, "%s", report_share(report, loop->self).text);
    table_cell(table, STYLE_PLAIN, "%s", grouped(loop->entries).text);
    table_cell(table, STYLE_PLAIN, "%s", grouped(loop->iterations).text);
    table_cell(table, STYLE_PLAIN, "%s",
               has_each ? abbreviated((double)loop->inclusive / (double)loop->iterations).text
                        : "");
    table_indented_cell(table, indent, STYLE_PLACE,
                        in_library ? short_line(report->names, loop->own_line) : place);
    table_cell(table, function_style(report, loop->function), "%s",
               brief_name(report->names, loop->function));
    table_cell(table, STYLE_PLAIN, "%s",
               source_line(report->sources, in_library ? loop->own_line : loop->line));
    free(place);
    free(indent);
}

int view_loops(const Report *report) {
    static const Column columns[] = {{"incl.", .right = true},
                                     {"self", .right = true, .spare = 1},
                                     {"entries", .right = true},
                                     {"iterations", .right = true},
                                     {"each", .right = true},
                                     {"loop", .cut = CUT_SCOPES, .least = 22},
                                     {"function", .cut = CUT_SCOPES, .least = 14},
                                     {"source", .least = 20, .spare = 2}};
    const Profile *profile = report->profile;
    print_opening(report);
    if (profile->sampled || profile->estimated) {
        print_wrapped(report, STYLE_PLAIN,
                      "No loops are known: %s profile has no control flow. Count one with: "
                      "flamegrind --loops ./app",
                      profile->sampled ? "a sampled" : "another tool's");
        return 0;
    }
    Loops loops = find_loops(profile, 0);
    Cost least = report_least(report, USUAL_THRESHOLD), rest = 0, in_loops = 0;
    size_t top = report_top(report, USUAL_ROWS), shown = 0;
    bool *is_shown = allocate(loops.count, sizeof *is_shown);
    Table *table = table_new(report, columns, COUNT_OF(columns));
    array_each(loop, &loops) {
        if (loop->parent == NONE) in_loops += loop->self;
        if (shown < top && loop->inclusive >= least) {
            is_shown[loop - loops.at] = true;
            add_loop(table, report, loop);
            shown++;
        } else if (loop->parent == NONE || is_shown[loop->parent]) {
            rest += loop->self;
        }
    }
    table_print(table);
    if (shown && profile->selected.event == 0)
        print_wrapped(report, STYLE_FAINT,
                      "\"each\" is instructions per iteration, calls included.");
    print_left_out(report, loops.count - shown, "loop", rest);
    print_wrapped(report, STYLE_FAINT, "Self cost outside any loop: %s.",
                  report_share(report, profile->selected.total - in_loops).text);
    free(is_shown);
    array_free(&loops);
    return 0;
}
