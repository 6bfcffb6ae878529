/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Functions by self cost, or by the change in it. */
#include "views/browse/rows.h"

static void fill_changes(Browser *browser) {
    static const Field fields[] = {CHANGE_FIELDS,
                                   {SHOW_CHANGE_SHARE, {"incl.", .right = true}},
                                   {SHOW_NAME, {"function", .cut = CUT_SCOPES, .least = 26}}};
    Scope *scope = this_scope(browser);
    const FunctionChanges *functions = scope_function_changes(scope);
    browser->fields = FIELDS(fields);
    for (Id id = 0; id < functions->count; id++) {
        const FunctionChange *change = &functions->at[id];
        Spot spot = {scope->comparison->matches.at[change->match].function[AFTER], NONE};
        array_push(&browser->rows, change_row(id, spot, change->self));
        set_change(&array_last(&browser->rows), 4, change->inclusive);
    }
}

static void fill_costs(Browser *browser) {
    static const Field fields[] = {
        {SHOW_HEAT, {"self", .right = true}},
        {SHOW_BAR, {.spare = 4}},
        {SHOW_COST, {.right = true, .spare = 5}},
        {SHOW_SHARE, {"incl.", .right = true}},
        {SHOW_SHARE, {"own", .right = true, .spare = 1}},
        {SHOW_COUNT, {"calls", .right = true}},
        {SHOW_NAME, {"function", .cut = CUT_SCOPES, .least = 26}},
        {SHOW_PLACE, {"defined in", .cut = CUT_SCOPES, .least = 16, .spare = 2}}};
    const FunctionCosts *functions = scope_functions(this_scope(browser));
    browser->fields = FIELDS(fields);
    for (Id id = 0; id < functions->count; id++) {
        const FunctionCost *row = &functions->at[id];
        add_row(browser, ROW_ITEM, id, {row->function, NONE},
                .figures = {row->self, row->self, row->self, row->inclusive, row->own, row->calls});
    }
}

static void fill(Browser *browser, bool everything) {
    (void)everything;
    (this_scope(browser)->comparison ? fill_changes : fill_costs)(browser);
    sort_rows(browser, browser->rows.at, browser->rows.count);
}

static Words words(Browser *browser, const Row *row) {
    Scope *scope = this_scope(browser);
    if (scope->comparison) {
        const FunctionChange *change = &scope_function_changes(scope)->at[row->index];
        return match_words(browser, change->match, change->inclusive);
    }
    Words words = function_words(browser, row->spot.function);
    words.place = function_place(scope->report, row->spot.function);
    return words;
}

const Page functions_page = {"functions",  .previews = true, .sorts = true,
                             .fill = fill, .words = words,   .enter = enter_spot};
