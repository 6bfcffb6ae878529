/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/calls.h"

#include "analyse/walk.h"

#include <string.h>

/* The innermost shown function on a path, and its line. */
typedef struct {
    Id function, line;
} Caller;

typedef struct {
    const Selection *selection;
    bool by_call_site;
    CallEdges edges;
    Map callers, index;
    Caller *entering; /* per stack: the caller that its code starts from */
    Ids chain;        /* scratch: the edges along one inline chain */
} Calls;

static Id edge_for(Calls *calls, Caller caller, Id callee, bool inlined) {
    Id line = calls->by_call_site ? caller.line : UNKNOWN_LINE;
    Id from = map_intern(&calls->callers, key_pair(caller.function, line), calls->callers.count);
    Id fresh = calls->edges.count, id = map_intern(&calls->index, key_pair(from, callee), fresh);
    if (id == fresh)
        array_push(
            &calls->edges,
            (CallEdge){.caller = caller.function, .callee = callee, .line = line, .inlined = true});
    calls->edges.at[id].inlined &= inlined;
    return id;
}

/* Follows the inline chain of a frame of `stack` inwards, leaving its edges in calls->chain. */
static Caller follow_chain(Calls *calls, Id stack, Id innermost) {
    const Profile *profile = calls->selection->profile;
    Caller caller = calls->entering[stack];
    calls->chain.count = 0;
    uint32_t start = start_depth(profile, stack);
    for (uint32_t depth = start; depth <= profile->frames.at[innermost].depth; depth++) {
        const Frame *frame = &profile->frames.at[frame_at_depth(profile, innermost, depth)];
        if (calls->selection->hidden[frame->function]) continue;
        if (depth > start && caller.function != NONE)
            array_push(&calls->chain, edge_for(calls, caller, frame->function, true));
        if (depth > start) caller.function = frame->function;
        caller.line = frame->line;
    }
    return caller;
}

/* Leaves in calls->chain the edges from a stack's code, through a site, to a callee. Returns
 * whether the last of them is the call itself. */
static bool follow_call(Calls *calls, Id from, Id site, Id to, Caller *result) {
    const Profile *profile = calls->selection->profile;
    Id callee = stack_function(profile, to);
    Caller caller = *result = follow_chain(calls, from, profile->sites.at[site].frame);
    if (calls->selection->hidden[callee] || profile->stacks.at[to].entered == ENTERED_CONTINUING)
        return false;
    *result = (Caller){callee, UNKNOWN_LINE};
    if (caller.function == NONE) return false;
    array_push(&calls->chain, edge_for(calls, caller, callee, false));
    return true;
}

static void count_calls(Calls *calls) {
    const Selection *selection = calls->selection;
    const Profile *profile = selection->profile;
    Caller ignored;
    for (Id id = 0; id < profile->stacks.count; id++) {
        const Stack *stack = &profile->stacks.at[id];
        Id function = stack_function(profile, id);
        if (stack->parent == NONE)
            calls->entering[id] =
                (Caller){selection->hidden[function] ? NONE : function, UNKNOWN_LINE};
        else if (follow_call(calls, stack->parent, stack->site, id, &calls->entering[id]) &&
                 selection->counted[id])
            calls->edges.at[array_last(&calls->chain)].calls += stack->calls;
    }
    array_each(call, &profile->folded_calls) {
        if (!selection->counted[call->from] ||
            !follow_call(calls, call->from, call->site, call->to, &ignored))
            continue;
        CallEdge *edge = &calls->edges.at[array_last(&calls->chain)];
        edge->calls += call->calls;
        edge->recursive = true;
    }
}

static void step(Walk *walk, void *data, Id id) {
    Calls *calls = data;
    const Profile *profile = calls->selection->profile;
    const Stack *stack = &profile->stacks.at[id];
    Caller ignored;
    if (stack->parent == NONE) return;
    follow_call(calls, stack->parent, stack->site, id, &ignored);
    array_each(edge, &calls->chain) walk_hold(walk, *edge);
    if (!profile->codes.at[stack->code].has_inlines) return;
    each_tally(tally, &calls->selection->costs, id) {
        each_piece(piece, calls->selection, tally->block) {
            follow_chain(calls, id, piece->frame);
            walk_next_part(walk);
            array_each(edge, &calls->chain) walk_touch(walk, *edge, tally->count * piece->weight);
        }
    }
}

/* Outside cycles a foreign file states the costs of calls exactly. */
static void use_stated_costs(Calls *calls) {
    const Profile *profile = calls->selection->profile;
    Cost *stated = allocate(calls->edges.count, sizeof *stated);
    bool *inexact = allocate(calls->edges.count, sizeof *inexact);
    size_t known = calls->edges.count;
    array_each(call, &calls->selection->event->stated_calls) {
        const Site *site = &profile->sites.at[call->site];
        const Frame *frame = &profile->frames.at[site->frame];
        Id edge = edge_for(calls, (Caller){frame->function, frame->line},
                           profile->codes.at[call->callee].function, false);
        if (edge >= known) continue;
        inexact[edge] |= call->in_cycle || strchr(profile->codes.at[site->code].symbol, '\'') ||
                         call->cost > calls->selection->total - stated[edge];
        if (!inexact[edge]) stated[edge] += call->cost;
    }
    for (Id edge = 0; edge < known; edge++)
        if (stated[edge] && !inexact[edge]) calls->edges.at[edge].cost = stated[edge];
    free(stated);
    free(inexact);
}

static int costliest_first(const void *a, const void *b, void *data) {
    const CallEdge *left = a, *right = b;
    const Profile *profile = data;
    int order = ORDER(right->cost, left->cost);
    if (!order) order = function_order(profile, left->caller, right->caller);
    if (!order) order = function_order(profile, left->callee, right->callee);
    return order ? order : line_order(profile, left->line, right->line);
}

CallEdges call_edges(const Selection *selection, bool by_call_site) {
    const Profile *profile = selection->profile;
    Calls calls = {.selection = selection,
                   .by_call_site = by_call_site,
                   .entering = allocate(profile->stacks.count, sizeof(Caller))};
    count_calls(&calls);
    Costs costs = walk_inclusive(selection, calls.edges.count, step, &calls);
    for (Id id = 0; id < calls.edges.count && id < costs.count; id++)
        calls.edges.at[id].cost = costs.at[id];
    if (profile->estimated && !selection->filtered && !selection->hiding) use_stated_costs(&calls);
    bool *has_cost = allocate(profile->functions.count, sizeof *has_cost);
    array_each(edge, &calls.edges) if (edge->cost) has_cost[edge->caller] = has_cost[edge->callee] =
        true;
    size_t kept = 0;
    array_each(edge, &calls.edges) if (edge->cost || (edge->calls && has_cost[edge->caller] &&
                                                      has_cost[edge->callee]))
        calls.edges.at[kept++] = *edge;
    calls.edges.count = kept;
    array_sort(&calls.edges, costliest_first, (void *)profile);
    free_each(has_cost, costs.at, calls.entering, calls.chain.at);
    map_free(&calls.callers);
    map_free(&calls.index);
    return calls.edges;
}
