/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/callgraph.h"

#include "analyse/cutoff.h"
#include <string.h>

enum { USUAL_NODES = 30, PASSING_DISCOUNT = 16, EDGE_DISCOUNT = 2 };
#define USUAL_PERCENT 0.5

/* What a library function's inclusive cost is worth: little, and nothing where it is always inlined
 * or only leads up to all of your code. */
static Cost passing_importance(const FunctionCost *it, bool inlined, Cost widest) {
    if ((inlined && !it->calls) || it->inclusive >= widest) return 0;
    return it->inclusive / PASSING_DISCOUNT;
}

/* The most that one of your functions holds, or no limit where they hold little of the run. */
static Cost widest_of_mine(const Selection *selection, const FunctionCosts *functions) {
    Cost widest = 0;
    array_each(it, functions) {
        if (selection->mine[it->function] && it->inclusive > widest) widest = it->inclusive;
    }
    return widest > selection->total / 2 ? widest : UINT64_MAX;
}

/* Your functions, those that they call and those that do the work count in full. */
static Cost *importances(const Selection *selection, const FunctionCosts *functions,
                         const CallEdges *edges) {
    const Profile *profile = selection->profile;
    Cost widest = widest_of_mine(selection, functions);
    Cost *from_mine = allocate(profile->functions.count, sizeof *from_mine);
    bool *inlined = allocate(profile->functions.count, sizeof *inlined);
    array_each(edge, edges) {
        if (selection->mine[edge->caller]) from_mine[edge->callee] += edge->cost;
        inlined[edge->callee] |= edge->inlined;
    }
    Cost *importance = allocate(functions->count, sizeof *importance);
    for (size_t i = 0; i < functions->count; i++) {
        const FunctionCost *it = &functions->at[i];
        const Function *function = &profile->functions.at[it->function];
        Cost most = selection->mine[it->function] || function->kind != FUNCTION_CODE
                        ? it->inclusive
                        : passing_importance(it, inlined[it->function], widest);
        if (it->self > most) most = it->self;
        importance[i] = from_mine[it->function] > most ? from_mine[it->function] : most;
    }
    free(from_mine);
    free(inlined);
    return importance;
}

/* Keeps the nodes that matter, and returns the functions of the others. */
static Ids choose_nodes(const Report *report, CallGraph *graph, const CallEdges *edges) {
    FunctionCosts *nodes = &graph->nodes;
    Cost *importance = importances(report->selection, nodes, edges);
    Cost least = report_least(report, USUAL_PERCENT);
    Cutoff cutoff =
        cutoff_new(importance, sizeof *importance, nodes->count, report_top(report, USUAL_NODES));
    Ids dropped = {0};
    size_t kept = 0;
    for (size_t i = 0; i < nodes->count; i++) {
        if (cutoff_keeps(&cutoff, importance[i]) && importance[i] >= least) {
            nodes->at[kept++] = nodes->at[i];
        } else {
            graph->self_left_out += nodes->at[i].self;
            array_push(&dropped, nodes->at[i].function);
        }
    }
    nodes->count = kept;
    graph->functions_left_out = dropped.count;
    free(importance);
    return dropped;
}

/* The calls that remain once `dropped` are hidden, which pass through them with exact costs. */
static CallEdges edges_without(const Selection *selection, const Ids *dropped) {
    size_t count = selection->profile->functions.count;
    Selection narrower = *selection;
    narrower.hidden =
        memcpy(allocate(count, sizeof(bool)), selection->hidden, count * sizeof(bool));
    narrower.hiding |= dropped->count > 0;
    array_each(function, dropped) narrower.hidden[*function] = true;
    CallEdges edges = call_edges(&narrower, false);
    free(narrower.hidden);
    return edges;
}

CallGraph call_graph_build(const Report *report) {
    const Selection *selection = report->selection;
    CallGraph graph = {.nodes = function_costs(selection)};
    CallEdges direct = call_edges(selection, false);
    Ids dropped = choose_nodes(report, &graph, &direct);
    CallEdges bridged = edges_without(selection, &dropped);

    Map direct_index = {0};
    array_each(edge, &direct)
        map_intern(&direct_index, key_pair(edge->caller, edge->callee), edge - direct.at);
    enum {
        ABSENT,
        UNREACHED,
        REACHED
    } *node = allocate(selection->profile->functions.count, sizeof *node);
    array_each(it, &graph.nodes) node[it->function] = UNREACHED;
    Cost least = report_least(report, USUAL_PERCENT) / EDGE_DISCOUNT;
    array_each(edge, &bridged) {
        if (node[edge->caller] == ABSENT || node[edge->callee] == ABSENT) continue;
        Id same = map_find(&direct_index, key_pair(edge->caller, edge->callee));
        bool closes_recursion = edge->cost == 0 && same != NONE;
        if (edge->cost < least && node[edge->callee] == REACHED && !closes_recursion) {
            graph.edges_left_out++;
            continue;
        }
        node[edge->callee] = REACHED;
        GraphEdge kept = {*edge, same == NONE || direct.at[same].cost < edge->cost};
        if (!kept.indirect) kept.call = direct.at[same];
        array_push(&graph.edges, kept);
    }
    free(node);
    map_free(&direct_index);
    array_free(&bridged);
    array_free(&dropped);
    array_free(&direct);
    return graph;
}

void call_graph_free(CallGraph *graph) {
    array_free(&graph->nodes);
    array_free(&graph->edges);
}
