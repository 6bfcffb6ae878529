/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Your lines by own cost, or by the change in it. */
#include "compare/verdict.h"
#include "views/browse/rows.h"
#include "views/text/parts.h"

/* clang-format off */
#define LINE_FIELDS(cost_title) \
    {SHOW_HEAT, {cost_title, .right = true}}, \
    {SHOW_BAR, {.spare = 5}}, \
    {SHOW_COST, {.right = true, .spare = 6}}, \
    {SHOW_SHARE, {"incl.", .right = true, .spare = 2}}, \
    {SHOW_ROUNDED, {"runs", .right = true, .spare = 3}}, \
    WORD_FIELDS
#define WORD_FIELDS \
    {SHOW_PLACE, {"line", .cut = CUT_SCOPES, .least = 18}}, \
    {SHOW_NAME, {"function", .cut = CUT_SCOPES, .least = 12, .spare = 1}}, \
    {SHOW_TEXT, {"source", .least = 38}}
/* clang-format on */

static void fill_changes(Browser *browser) {
    static const Field fields[] = {CHANGE_FIELDS, WORD_FIELDS};
    Scope *scope = this_scope(browser);
    const LineChanges *lines = scope_line_changes(scope);
    browser->fields = FIELDS(fields);
    for (Id id = 0; id < lines->rows.count; id++) {
        const LineChange *line = &lines->rows.at[id];
        Spot spot = NO_SPOT;
        if (line_side(line) == AFTER)
            spot = (Spot){scope->comparison->matches.at[line->match].function[AFTER],
                          find_line(scope->report->profile, line->place[AFTER])};
        array_push(&browser->rows, change_row(id, spot, line->own));
    }
    sort_rows(browser, browser->rows.at, browser->rows.count);
    if (!lines->rows.count)
        add_paragraph(browser,
                      "Neither profile has a line of your code: build with -g, or use --mine.");
    else if (change_size(lines->runtime))
        add_note(browser, ROW_NOTE, "Start-up and runtime: %s",
                 signed_cost(scope->comparison, lines->runtime).text);
}

static void fill(Browser *browser, bool everything) {
    static const Field by_own[] = {LINE_FIELDS("own")}, by_self[] = {LINE_FIELDS("self")};
    (void)everything;
    if (this_scope(browser)->comparison) {
        fill_changes(browser);
        return;
    }
    const Report *report = this_report(browser);
    const LineCosts *lines = scope_lines(this_scope(browser));
    bool own = ranked_by_own(report, lines);
    browser->fields = own ? FIELDS(by_own) : FIELDS(by_self);
    for (Id id = 0; id < lines->rows.count; id++) {
        const LineCost *line = &lines->rows.at[id];
        Cost cost = own ? line->own : line->self;
        Spot spot = line->function == NONE ? NO_SPOT : (Spot){line->function, line->line};
        if (cost)
            add_row(browser, ROW_ITEM, id, spot,
                    .figures = {cost, cost, cost, line->inclusive, line->executions});
    }
    sort_rows(browser, browser->rows.at, browser->rows.count);
    char *rest = own ? runtime_sentence(report, lines) : NULL;
    if (rest)
        add_paragraph(browser, "%s", rest);
    else if (report->selection->total)
        browser->title = "No cost is in code of yours with known lines";
    free(rest);
}

static Words change_words(Browser *browser, const LineChange *line) {
    const Comparison *comparison = this_scope(browser)->comparison;
    Words words = match_words(browser, line->match, (Cost[SIDES]){1, 1});
    char *place = line_change_place(comparison, line);
    words.place = arena_format(&browser->scratch, "%s", place);
    words.text = arena_format(&browser->scratch, "%s%s", line_side(line) == BEFORE ? "gone: " : "",
                              line_change_text(comparison, line, line_side(line)));
    const char *was = line_change_was(comparison, line);
    if (was) words.text = arena_format(&browser->scratch, "%s   was: %s", words.text, was);
    free(place);
    return words;
}

static Words words(Browser *browser, const Row *row) {
    Scope *scope = this_scope(browser);
    const Report *report = scope->report;
    if (scope->comparison)
        return change_words(browser, &scope_line_changes(scope)->rows.at[row->index]);
    const LineCost *line = &scope_lines(scope)->rows.at[row->index];
    if (line->function == NONE) return (Words){.place = line_row_place(report, line)};
    return (Words){.name = brief_name(report->names, line->function),
                   .name_style = function_style(report, line->function),
                   .place = line_row_place(report, line),
                   .text = line_text(report, line->line)};
}

const Page lines_page = {"lines",      .previews = true, .sorts = true,
                         .fill = fill, .words = words,   .enter = enter_spot};
