/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Loops, each followed by those nested in it unless they are sorted. */
#include "views/browse/rows.h"
#include "views/text/parts.h"

#include <math.h>

static void fill(Browser *browser, bool everything) {
    static const Field fields[] = {
        {SHOW_HEAT, {"incl.", .right = true}},
        {SHOW_SHARE, {"self", .right = true, .spare = 3}},
        {SHOW_COUNT, {"entries", .right = true, .spare = 2}},
        {SHOW_COUNT, {"iterations", .right = true}},
        {SHOW_RATIO, {"each", .right = true}},
        {SHOW_PLACE, {"loop", .cut = CUT_SCOPES, .least = 22}},
        {SHOW_NAME, {"function", .cut = CUT_SCOPES, .least = 14, .spare = 1}},
        {SHOW_TEXT, {"source", .least = 20, .spare = 4}}};
    (void)everything;
    const Report *report = this_report(browser);
    const Profile *profile = report->profile;
    if (profile->sampled || profile->estimated) {
        add_paragraph(browser,
                      "No loops are known: %s profile has no control flow. Count one with: "
                      "flamegrind --browse ./app",
                      profile->sampled ? "a sampled" : "another tool's");
        return;
    }
    const Loops *loops = scope_loops(this_scope(browser));
    bool nested = this_visit(browser)->sort == UNSORTED;
    browser->fields = FIELDS(fields);
    for (Id id = 0; id < loops->count; id++) {
        const Loop *loop = &loops->at[id];
        LoopRow row = loop_row(report, loop);
        bool indented = nested && loop->depth;
        if (loop->inclusive)
            add_row(browser, ROW_ITEM, id,
                    {loop->function, row.line == UNKNOWN_LINE ? NONE : row.line},
                    .last_line = row.last_line, .depth = indented ? loop->depth - 1 : 0,
                    .mark = indented ? "└ " : NULL,
                    .figures = {loop->inclusive, loop->self, loop->entries, loop->iterations,
                                (Cost)fmin(round(row.each * 1000), 1e19)});
    }
    sort_rows(browser, browser->rows.at, browser->rows.count);
    if (this_scope(browser)->comparison) browser->title = "Loops of the new run";
}

static Words words(Browser *browser, const Row *row) {
    const Report *report = this_report(browser);
    const Loop *loop = &scope_loops(this_scope(browser))->at[row->index];
    char *place = loop_place(report, loop);
    Words words = {.name = brief_name(report->names, loop->function),
                   .name_style = function_style(report, loop->function),
                   .place = arena_format(&browser->scratch, "%s", place),
                   .text = source_line(report->sources, loop_row(report, loop).line)};
    free(place);
    return words;
}

static const char *describe(Browser *browser, const Row *row) {
    const Report *report = this_report(browser);
    const Loop *loop = &scope_loops(this_scope(browser))->at[row->index];
    return arena_format(&browser->scratch, "%s inclusive, %s self, entered %s",
                        report_cost(report, loop->inclusive).text,
                        report_cost(report, loop->self).text, counted(loop->entries, "time").text);
}

const Page loops_page = {"loops",        .previews = true,    .sorts = true,       .fill = fill,
                         .words = words, .enter = enter_spot, .describe = describe};
