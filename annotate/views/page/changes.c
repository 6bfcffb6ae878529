/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tables of a comparison: lines, functions and calls. */
#include "compare/changes.h"

#include "analyse/calls.h"
#include "compare/verdict.h"
#include "views/page/sections.h"
#include "views/page/sheet.h"

static Cost difference(const Cost cost[SIDES]) {
    return cost[AFTER] - cost[BEFORE];
}

static void put_line_changes(Page *page, const Comparison *comparison) {
    Sheet sheet = {page->report, "lines", "lines",
                   .headings = {{"own change", "change"}, {"before", "cost"}, {"after", "cost"}}};
    LineChanges lines = line_changes(comparison);
    array_each(line, &lines.rows) {
        Side side = line_side(line);
        Row row = {.shown = match_shown(comparison, line->match, false),
                   .line_report = comparison->side[side],
                   .line = line->place[side],
                   .was = line_change_was(comparison, line),
                   .weight = change_size(line->own)};
        add_row(&sheet, row,
                (Cost[MOST_VALUES]){difference(line->own), line->own[BEFORE], line->own[AFTER]});
    }
    if (change_size(lines.runtime))
        sheet.footnote =
            format_string("Start-up and runtime: %s.", signed_cost(comparison, lines.runtime).text);
    array_free(&lines.rows);
    take_sheet(page, &sheet, MOST_LINES);
}

static void put_function_changes(Page *page, const Comparison *comparison) {
    Sheet sheet = {page->report, "functions", "functions",
                   .headings = {{"self change", "change"},
                                {"before", "cost"},
                                {"after", "cost"},
                                {"inclusive change", "change"},
                                {"inclusive before", "unlisted"},
                                {"inclusive after", "unlisted"}}};
    FunctionChanges functions = function_changes(comparison);
    array_each(it, &functions) {
        Shown shown = match_shown(comparison, it->match, false);
        Row row = function_row(shown, change_size(it->self) + change_size(it->inclusive));
        add_row(&sheet, row,
                (Cost[MOST_VALUES]){difference(it->self), it->self[BEFORE], it->self[AFTER],
                                    difference(it->inclusive), it->inclusive[BEFORE],
                                    it->inclusive[AFTER]});
    }
    array_free(&functions);
    take_sheet(page, &sheet, MOST_FUNCTIONS);
}

/* Every call from one function to another, from whichever line: lines move between builds. */
typedef struct {
    Id caller, callee; /* matches */
    Cost cost[SIDES];
} CallChange;

static void put_call_changes(Page *page, const Comparison *comparison) {
    ARRAY(CallChange) calls = {0};
    Map index = {0};
    for (Side side = BEFORE; side < SIDES; side++) {
        const Id *match_of = comparison->match_of[side];
        CallEdges edges = call_edges(comparison->side[side]->selection, false);
        array_each(edge, &edges) {
            CallChange fresh = {match_of[edge->caller], match_of[edge->callee], {0}};
            Id at = map_intern(&index, key_pair(fresh.caller, fresh.callee), calls.count);
            if (at >= calls.count) array_push(&calls, fresh);
            calls.at[at].cost[side] += edge->cost;
        }
        array_free(&edges);
    }
    Sheet sheet = {page->report, "calls", "calls",
                   .headings = {{"change", "change"}, {"before", "cost"}, {"after", "cost"}}};
    array_each(call, &calls) {
        Row row = {.shown = match_shown(comparison, call->caller, false),
                   .callee = match_shown(comparison, call->callee, false),
                   .line.file = UNKNOWN_FILE,
                   .weight = change_size(call->cost)};
        add_row(&sheet, row,
                (Cost[MOST_VALUES]){difference(call->cost), call->cost[BEFORE], call->cost[AFTER]});
    }
    map_free(&index);
    array_free(&calls);
    take_sheet(page, &sheet, MOST_EDGES);
}

void page_put_change_tables(Page *page, const Comparison *comparison) {
    put_line_changes(page, comparison);
    put_function_changes(page, comparison);
    put_call_changes(page, comparison);
}
