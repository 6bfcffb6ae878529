/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/control_flow.h"

#include <sys/param.h>

enum { FARTHEST_SEARCH = 256 };

typedef struct {
    Id target;
    uint64_t fell; /* as an edge record states it */
    bool stated_fall;
    uint64_t unexplained, spare; /* executions with no edge in yet, and with none out */
} Node;

typedef struct {
    ControlFlow graph;
    Node *nodes;
} Solver;

static Id node_at(const Solver *solver, int64_t offset) {
    Id node = offset == NO_OFFSET ? NONE : instruction_at(&solver->graph.nodes, offset);
    return node != NONE && solver->graph.nodes.at[node].offset == offset ? node : NONE;
}

static Id node_after(const Solver *solver, Id node) {
    const Instruction *at = &solver->graph.nodes.at[node];
    bool next = node + 1 < solver->graph.nodes.count && at[1].offset == at->offset + at->size;
    return next ? node + 1 : node_at(solver, at->offset + at->size);
}

static void join(Solver *solver, Id from, Id to, uint64_t most) {
    if (to == NONE) return;
    uint64_t count = MIN(most, MIN(solver->nodes[from].spare, solver->nodes[to].unexplained));
    if (!count) return;
    solver->nodes[from].spare -= count;
    solver->nodes[to].unexplained -= count;
    array_push(&solver->graph.edges, (FlowEdge){from, to, count});
}

static void note_block(Solver *solver, const Block *block, uint64_t count) {
    int64_t last = block->offset;
    for (const char *size = block->lengths; size[0] && size[1]; size++) last += *size;
    Id id = node_at(solver, last);
    if (id == NONE) return;
    Node *node = &solver->nodes[id];
    if (block->end == BLOCK_EDGE && block->target == last + solver->graph.nodes.at[id].size) {
        node->fell += count;
        node->stated_fall = true;
    } else if (block->end != BLOCK_EDGE && block->end != 'f' && block->end != 'x') {
        solver->graph.ends[id] = block->end;
        node->target = node_at(solver, block->target);
    }
}

/* A backward branch's edge for falling through is absent where it never fell through. */
static void join_known_edges(Solver *solver) {
    for (Id id = 0; id < solver->graph.nodes.count; id++) {
        Node *node = &solver->nodes[id];
        char end = solver->graph.ends[id];
        bool backward = end == 'c' && node->target != NONE && node->target <= id;
        if (!end) join(solver, id, node_after(solver, id), UINT64_MAX);
        if (backward) join(solver, id, node_after(solver, id), node->fell);
        if (backward || end == 'j') join(solver, id, node->target, UINT64_MAX);
    }
}

/* In address order, every other edge into the next instruction is known by the time it matters. */
static void join_derived_edges(Solver *solver) {
    for (Id id = 0; id < solver->graph.nodes.count; id++) {
        const Node *node = &solver->nodes[id];
        char end = solver->graph.ends[id];
        if (end == 'c' || end == 'k' || end == 's')
            join(solver, id, node_after(solver, id), node->stated_fall ? node->fell : UINT64_MAX);
        if (end == 'c') join(solver, id, node->target, UINT64_MAX);
        if (end == 's') join(solver, id, id, UINT64_MAX);
    }
}

/* A coroutine resumes in the middle of code that also runs in order, by a jump that has no other
 * target. Nearer instructions must not use that jump up. */
static void join_equal_counts(Solver *solver, const Ids *sources) {
    size_t before = 0;
    for (Id id = 0; id < solver->graph.nodes.count; id++) {
        while (before < sources->count && sources->at[before] < id) before++;
        uint64_t wanted = solver->nodes[id].unexplained;
        if (wanted > 1 && wanted < solver->graph.nodes.at[id].count && before &&
            solver->nodes[sources->at[before - 1]].spare == wanted)
            join(solver, sources->at[before - 1], id, wanted);
    }
}

static void join_unrecorded_edges(Solver *solver, char end) {
    Ids sources = {0};
    Id entry = node_at(solver, 0);
    size_t before = 0;
    for (Id id = 0; id < solver->graph.nodes.count; id++)
        if (solver->graph.ends[id] == end && solver->nodes[id].spare) array_push(&sources, id);
    if (end == 'i') join_equal_counts(solver, &sources);
    for (Id id = 0; id < solver->graph.nodes.count; id++) {
        while (before < sources.count && sources.at[before] < id) before++;
        size_t tries = id == entry ? 0 : MIN(sources.count, FARTHEST_SEARCH);
        /* A handler follows its call or is in the cold part. A new thread's start does neither. */
        if (end == 'k' && solver->graph.nodes.at[id].offset > 0) tries = MIN(tries, before);
        /* Most targets are in one table, so a jump that explains all their runs is likeliest. */
        for (size_t i = 0; end == 'i' && i < MIN(tries, before); i++) {
            Id source = sources.at[before - 1 - i];
            if (!solver->nodes[id].unexplained) break;
            if (solver->nodes[source].spare >= solver->nodes[id].unexplained)
                join(solver, source, id, UINT64_MAX);
        }
        for (size_t i = 0; i < tries && solver->nodes[id].unexplained; i++)
            join(solver, sources.at[i < before ? before - 1 - i : i], id, UINT64_MAX);
    }
    array_free(&sources);
}

ControlFlow control_flow_new(const Selection *selection, const Flow *flow, Id code) {
    Solver solver = {0};
    code_instructions(selection, flow, code, &solver.graph.nodes);
    size_t count = solver.graph.nodes.count;
    solver.graph.ends = allocate(count, 1);
    solver.nodes = allocate(count, sizeof *solver.nodes);
    for (Id id = 0; id < count; id++) {
        uint64_t executions = solver.graph.nodes.at[id].count;
        solver.nodes[id] = (Node){.target = NONE, .unexplained = executions, .spare = executions};
    }
    each_member(block, &flow->blocks, code)
        note_block(&solver, &selection->blocks.at[*block], flow->counts[*block]);
    join_known_edges(&solver);
    join_derived_edges(&solver);
    join_unrecorded_edges(&solver, 'i');
    join_unrecorded_edges(&solver, 'k');
    free(solver.nodes);
    return solver.graph;
}

void control_flow_free(ControlFlow *graph) {
    array_free(&graph->nodes);
    array_free(&graph->edges);
    free(graph->ends);
}
