/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The call graph, pruned to the functions that matter. */
#ifndef FLAMEGRIND_REPORT_CALLGRAPH_H
#define FLAMEGRIND_REPORT_CALLGRAPH_H

#include "analyse/calls.h"
#include "analyse/functions.h"
#include "report/report.h"

typedef struct {
    CallEdge call;
    bool indirect; /* it passes through functions that were left out */
} GraphEdge;

typedef struct {
    FunctionCosts nodes;
    ARRAY(GraphEdge) edges;
    size_t functions_left_out, edges_left_out;
    Cost self_left_out;
} CallGraph;

CallGraph call_graph_build(const Report *report);
void call_graph_free(CallGraph *graph);

#endif
