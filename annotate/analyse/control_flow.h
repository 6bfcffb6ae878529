/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The executed control-flow graph of one machine function, with an instruction as each node.
 *
 * The profile counts blocks and a few edges. The other edges' counts follow from the rule that
 * what enters an instruction equals its count. The targets of computed jumps and exceptions are not
 * recorded: they are the instructions that ran more often than their other edges explain, and each
 * is joined to the nearest jump or call before it that has executions to spare, by preference a
 * jump that has enough. */
#ifndef FLAMEGRIND_ANALYSE_CONTROL_FLOW_H
#define FLAMEGRIND_ANALYSE_CONTROL_FLOW_H

#include "analyse/instructions.h"

typedef struct {
    Id from, to;
    uint64_t count;
} FlowEdge;

typedef struct {
    Instructions nodes;
    ARRAY(FlowEdge) edges;
    char *ends; /* per node, how the blocks that end with it do so, or 0 */
} ControlFlow;

/* `code` is a Code.same. */
ControlFlow control_flow_new(const Selection *selection, const Flow *flow, Id code);
void control_flow_free(ControlFlow *graph);

#endif
