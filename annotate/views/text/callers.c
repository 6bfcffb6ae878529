/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/calls.h"
#include "analyse/functions.h"
#include "analyse/match.h"
#include "analyse/own_callers.h"
#include "report/ranking.h"
#include "views/text/parts.h"
#include "views/view.h"

enum { USUAL_ROWS = 15, USUAL_FUNCTIONS = 5 };

/* The three tables have the same columns, so --sort has been checked for all. */
static const SortKey *key_among(const Report *report, const SortKey *keys) {
    const SortKey *key = NULL;
    return chosen_key(report, keys, &key) ? key : NULL;
}

static void print_side(const Report *report, const CallEdges *all, Id function, bool callers) {
    const Column columns[] = {{"share", .right = true},
                              {report->selection->event->title, .right = true, .spare = 2},
                              {"calls", .right = true},
                              {callers ? "called by" : "calls to", .cut = CUT_SCOPES, .least = 24},
                              {"at", .cut = CUT_SCOPES, .least = 16},
                              {"source", .least = 20, .spare = 1}};
    Cost least = report_least(report, 0), rest = 0;
    size_t top = report_top(report, USUAL_ROWS), shown = 0, left_out = 0;
    Table *table = table_new(report, columns, COUNT_OF(columns));
    CallEdges edges = {0};
    array_each(edge, all) {
        if ((callers ? edge->callee : edge->caller) == function) array_push(&edges, *edge);
    }
    rank_array(report, key_among(report, callers ? caller_keys : callee_keys), &edges);
    array_each(edge, &edges) {
        if (shown >= top || edge->cost < least) {
            left_out++;
            rest += edge->cost;
            continue;
        }
        Id other = callers ? edge->caller : edge->callee;
        bool costless = !edge->cost;
        table_cell(table, heat(report, edge->cost), "%s",
                   costless ? "" : report_share(report, edge->cost).text);
        table_cell(table, costless ? STYLE_FAINT : STYLE_PLAIN, "%s",
                   costless && edge->recursive ? "recursive"
                                               : report_cost(report, edge->cost).text);
        table_cell(table, edge->inlined ? STYLE_FAINT : STYLE_PLAIN, "%s",
                   edge->inlined ? "inlined" : count_or_blank(edge->calls).text);
        table_cell(table, function_style(report, other), "%s", short_name(report->names, other));
        table_cell(table, STYLE_PLACE, "%s", known_line(report, edge->line));
        table_cell(table, STYLE_PLAIN, "%s", source_line(report->sources, edge->line));
        shown++;
    }
    fputc('\n', report->out);
    table_print(table);
    if (!shown && !left_out)
        print_row(report, STYLE_FAINT, " %s", callers ? "It has no callers." : "It calls nothing.");
    print_left_out(report, left_out, callers ? "caller" : "callee", rest);
    array_free(&edges);
}

static void print_own_callers(const Report *report, const CallEdges *edges, Id function) {
    const Column columns[] = {{"share", .right = true},
                              {report->selection->event->title, .right = true, .spare = 2},
                              {"calls", .right = true},
                              {"nearest of yours", .cut = CUT_SCOPES, .least = 16},
                              {"at", .cut = CUT_SCOPES, .least = 16},
                              {"source", .least = 20, .spare = 1}};
    OwnCallers rows = own_callers(report->selection, edges, function);
    if (!rows.count) {
        array_free(&rows);
        return;
    }
    Cost least = report_least(report, 0), rest = 0;
    size_t top = report_top(report, USUAL_ROWS), shown = 0;
    Table *table = table_new(report, columns, COUNT_OF(columns));
    rank_array(report, key_among(report, own_caller_keys), &rows);
    array_each(row, &rows) {
        if (shown >= top || row->cost < least) {
            rest += row->cost;
            continue;
        }
        bool known = row->line != NONE;
        table_share(table, row->cost);
        table_cell(table, STYLE_PLAIN, "%s", report_cost(report, row->cost).text);
        table_cell(table, STYLE_PLAIN, "%s", count_or_blank(row->calls).text);
        table_cell(table, known ? STYLE_STRONG : STYLE_FAINT, "%s",
                   known ? brief_name(report->names, row->function) : "(none)");
        table_cell(table, STYLE_PLACE, "%s", known ? known_line(report, row->line) : "");
        table_cell(table, STYLE_PLAIN, "%s", known ? line_text(report, row->line) : "");
        shown++;
    }
    fputc('\n', report->out);
    table_print(table);
    print_left_out(report, rows.count - shown, "line", rest);
    array_free(&rows);
}

static void print_function(const Report *report, const CallEdges *edges, const FunctionCost *row) {
    const char *place = function_place(report, row->function);
    print_wrapped(report, STYLE_STRONG, "%s%s%s", short_name(report->names, row->function),
                  *place ? ", " : "", place);
    print_wrapped(report, STYLE_PLAIN, "%s inclusive (%s), %s self%s%s",
                  report_share(report, row->inclusive).text,
                  report_cost(report, row->inclusive).text, report_share(report, row->self).text,
                  row->calls ? ", " : "", row->calls ? counted(row->calls, "call").text : "");
    print_own_callers(report, edges, row->function);
    print_side(report, edges, row->function, true);
    print_side(report, edges, row->function, false);
}

static int by_inclusive(const void *a, const void *b, void *profile) {
    const FunctionCost *left = a, *right = b;
    int order = ORDER(right->inclusive, left->inclusive);
    if (!order) order = ORDER(right->self, left->self);
    return order ? order : function_order(profile, left->function, right->function);
}

bool view_callers(const Report *report) {
    const Profile *profile = report->profile;
    const SortKey *key;
    if (!chosen_key(report, caller_keys, &key)) return false;
    bool *chosen = allocate(profile->functions.count, sizeof *chosen);
    if (!require_functions(report->selection, "--callers", report->options->view_argument, chosen,
                           report->error)) {
        free(chosen);
        return false;
    }
    FunctionCosts functions = function_costs(report->selection);
    CallEdges edges = call_edges(report->selection, true);
    size_t top = report->options->top == 0 ? SIZE_MAX : USUAL_FUNCTIONS, shown = 0, left_out = 0;
    Cost rest = 0;
    array_sort(&functions, by_inclusive, (void *)profile);
    print_opening(report);
    array_each(row, &functions) {
        if (!chosen[row->function]) continue;
        if (shown >= top) {
            left_out++;
            rest += row->self;
            continue;
        }
        if (shown++) fputc('\n', report->out);
        print_function(report, &edges, row);
    }
    if (!shown)
        print_wrapped(report, STYLE_PLAIN, "%s has no cost under this event and these filters.",
                      report->options->view_argument);
    print_left_out(report, left_out, "more matching function", rest);
    array_free(&edges);
    array_free(&functions);
    free(chosen);
    return true;
}
