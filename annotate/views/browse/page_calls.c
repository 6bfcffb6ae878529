/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One function, then its callers and its callees. */
#include "views/browse/rows.h"

static void add_side(Browser *browser, Id function, bool callers) {
    const CallEdges *edges = scope_calls(this_scope(browser));
    add_note(browser, ROW_HEADING, callers ? "is called by" : "calls");
    size_t first = browser->rows.count;
    for (Id id = 0; id < edges->count; id++) {
        const CallEdge *edge = &edges->at[id];
        if ((callers ? edge->callee : edge->caller) != function) continue;
        Spot spot = callers ? (Spot){edge->caller, edge->line == UNKNOWN_LINE ? NONE : edge->line}
                            : (Spot){edge->callee, NONE};
        /* A function that calls itself is on both sides. */
        add_row(browser, ROW_CALL, 2 * id + callers, spot, .call_line = edge->line,
                .inlined = edge->inlined, .figures = {edge->cost, edge->cost, edge->calls});
    }
    sort_rows(browser, browser->rows.at + first, browser->rows.count - first);
    if (browser->rows.count == first) add_note(browser, ROW_NOTE, "nothing");
}

static void fill(Browser *browser, bool everything) {
    static const Field fields[] = {{SHOW_HEAT, {"share", .right = true}},
                                   {SHOW_COST, {.right = true, .spare = 3}},
                                   {SHOW_CALLS, {"calls", .right = true}},
                                   {SHOW_NAME, {"function", .cut = CUT_SCOPES, .least = 24}},
                                   {SHOW_PLACE, {"at", .cut = CUT_SCOPES, .least = 14}},
                                   {SHOW_TEXT, {"source", .least = 20, .spare = 2}}};
    (void)everything;
    Scope *scope = this_scope(browser);
    Id function = this_visit(browser)->subject.function;
    const FunctionCost *cost = NULL;
    array_each(row, scope_functions(scope)) if (row->function == function) cost = row;
    if (!cost) {
        add_paragraph(browser, "The selection is no function with a cost. Choose one in the "
                               "functions (3) or the tree (4).");
        return;
    }
    browser->fields = FIELDS(fields);
    browser->title = arena_format(&browser->texts, "%s%s inclusive, %s self",
                                  scope->comparison ? "In the new run: " : "",
                                  report_share(scope->report, cost->inclusive).text,
                                  report_share(scope->report, cost->self).text);
    add_row(browser, ROW_ITEM, 0, {function, NONE},
            .figures = {cost->inclusive, cost->inclusive, cost->calls});
    add_side(browser, function, true);
    add_side(browser, function, false);
}

static Words words(Browser *browser, const Row *row) {
    const Report *report = this_report(browser);
    Words words = function_words(browser, row->spot.function);
    if (row->kind == ROW_ITEM) {
        words.place = function_place(report, row->spot.function);
        return words;
    }
    const CallEdge *edge = &scope_calls(this_scope(browser))->at[row->index / 2];
    if (edge->recursive && !edge->cost)
        words.name = arena_format(&browser->scratch, "%s (recursive)", words.name);
    words.place = known_line(report, edge->line);
    words.text = source_line(report->sources, edge->line);
    return words;
}

static const char *enter(Browser *browser, const Row *row, bool dry) {
    if (row->kind == ROW_ITEM) return enter_spot(browser, row, dry);
    if (dry) return "its calls";
    Visit visit = visit_to(browser, &calls_page);
    visit.subject = row->spot;
    go_to(browser, visit);
    return NULL;
}

static const char *describe(Browser *browser, const Row *row) {
    const Report *report = this_report(browser);
    return arena_format(&browser->scratch, "%s %s %s", report_cost(report, row->figures[0]).text,
                        report->selection->event->after_total,
                        row->kind == ROW_ITEM ? "inclusive" : "through this call");
}

const Page calls_page = {"calls",        .previews = true, .sorts = true,       .fill = fill,
                         .words = words, .enter = enter,   .describe = describe};
