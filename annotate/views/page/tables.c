/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tables of lines, loops and functions, and those behind a function's own view. */
#include "analyse/calls.h"
#include "analyse/functions.h"
#include "analyse/own_callers.h"
#include "report/line_rows.h"
#include "report/loop_rows.h"
#include "views/page/sections.h"
#include "views/page/sheet.h"

/* Loops are not sought in machine functions under a millionth of the total. */
enum { LOOP_SEARCH_DIVISOR = 1000000 };

static void put_lines(Page *page, const Report *report, double share) {
    Sheet sheet = {report, "lines", "lines",
                   .headings = {{0}, {"self", "cost"}, {"inclusive", "cost"}}};
    LineCosts lines = line_rows(report);
    if (ranked_by_own(report, &lines)) {
        sheet.headings[0] = (Heading){"own", "cost"};
        sheet.footnote = runtime_sentence(report, &lines);
    }
    array_each(line, &lines.rows) {
        if (line->executions) sheet.headings[3] = (Heading){"runs", "count"};
        Row row = row_at(report, line->function, line->line, line->inclusive);
        if (line->line == UNKNOWN_LINE) row.place = copy_string(line_row_place(report, line));
        add_row(&sheet, row,
                (Cost[MOST_VALUES]){line->own, line->self, line->inclusive, line->executions});
    }
    array_free(&lines.rows);
    take_sheet(page, &sheet, share * MOST_LINES);
}

static void put_loops(Page *page, const Report *report, double share) {
    if (report->profile->sampled || report->profile->estimated) return;
    Sheet sheet = {
        report,
        "loops",
        "loops",
        {{"inclusive", "cost"}, {"self", "cost"}, {"entries", "count"}, {"iterations", "count"}},
        .nested = true};
    if (has_cost_per_iteration(report)) sheet.headings[4] = (Heading){"each", "ratio"};
    Loops loops = find_loops(report->selection, report->selection->total / LOOP_SEARCH_DIVISOR);
    array_each(loop, &loops) {
        LoopRow shown = loop_row(report, loop);
        Row row = row_at(report, loop->function, shown.line, loop->inclusive);
        row.last_line = shown.last_line;
        row.depth = loop->depth;
        row.ratio = shown.each;
        if (shown.line == UNKNOWN_LINE) row.place = loop_place(report, loop);
        add_row(&sheet, row,
                (Cost[MOST_VALUES]){loop->inclusive, loop->self, loop->entries, loop->iterations});
    }
    array_free(&loops);
    take_sheet(page, &sheet, share * MOST_LOOPS);
}

static void put_functions(Page *page, const Report *report, double share) {
    Sheet sheet = {report, "functions", "functions",
                   .headings = {{"self", "cost"}, {0}, {"inclusive", "cost"}}};
    FunctionCosts functions = function_costs(report->selection);
    array_each(it, &functions) {
        if (it->own) sheet.headings[1] = (Heading){"own", "cost"};
        if (it->calls) sheet.headings[3] = (Heading){"calls", "count"};
        add_row(&sheet, function_row((Shown){report, it->function, false}, it->inclusive),
                (Cost[MOST_VALUES]){it->self, it->own, it->inclusive, it->calls});
    }
    array_free(&functions);
    take_sheet(page, &sheet, share * MOST_FUNCTIONS);
}

/* A line of a template or a macro is in several functions. Here it has a row for each. */
static void put_function_lines(Page *page, const Report *report, double share) {
    Sheet sheet = {report, "functionLines", "lines",
                   .headings = {{"inclusive", "cost"}, {"self", "cost"}}};
    LineCosts lines = line_costs(report->selection, LINES_BY_FUNCTION);
    array_each(line, &lines.rows) {
        if (line->line == UNKNOWN_LINE) continue;
        if (line->executions) sheet.headings[2] = (Heading){"runs", "count"};
        add_row(&sheet, row_at(report, line->function, line->line, line->inclusive),
                (Cost[MOST_VALUES]){line->inclusive, line->self, line->executions});
    }
    array_free(&lines.rows);
    take_sheet(page, &sheet, share * MOST_LINES);
}

static void put_calls(Page *page, const Report *report, const CallEdges *edges, double share) {
    Sheet sheet = {report, "calls", "calls", .headings = {{"inclusive", "cost"}}};
    /* A call that closes a recursion may have no cost. It weighs as much as the greatest call of
     * the same function, which comes before it. */
    Cost *greatest = allocate(report->profile->functions.count, sizeof *greatest);
    array_each(edge, edges) {
        if (!greatest[edge->callee]) greatest[edge->callee] = edge->cost;
        if (edge->calls) sheet.headings[1] = (Heading){"calls", "count"};
        bool closes = !edge->cost && edge->recursive;
        Row row =
            row_at(report, edge->caller, edge->line, closes ? greatest[edge->callee] : edge->cost);
        row.callee = (Shown){report, edge->callee, false};
        row.remark = closes ? "recursive" : edge->inlined ? "inlined" : NULL;
        add_row(&sheet, row, (Cost[MOST_VALUES]){edge->cost, edge->calls});
    }
    free(greatest);
    take_sheet(page, &sheet, share * MOST_EDGES);
}

static void put_own_callers(Page *page, const Report *report, const CallEdges *edges,
                            double share) {
    Sheet sheet = {report, "ownCallers", "lines", .headings = {{"inclusive", "cost"}}};
    OwnCallers callers = own_callers(report->selection, edges, NONE);
    array_each(it, &callers) {
        if (it->calls) sheet.headings[1] = (Heading){"calls", "count"};
        Row row =
            row_at(report, it->function, it->line == NONE ? UNKNOWN_LINE : it->line, it->cost);
        if (it->line == NONE) row.place = copy_string("(none)");
        row.callee = (Shown){report, it->callee, false};
        add_row(&sheet, row, (Cost[MOST_VALUES]){it->cost, it->calls});
    }
    array_free(&callers);
    take_sheet(page, &sheet, share * MOST_OWN_CALLERS);
}

void page_put_tables(Page *page, const Report *report, double share) {
    put_lines(page, report, share);
    put_functions(page, report, share);
    put_loops(page, report, share);
    put_function_lines(page, report, share);
    CallEdges edges = call_edges(report->selection, true);
    put_calls(page, report, &edges, share);
    put_own_callers(page, report, &edges, share);
    array_free(&edges);
}
