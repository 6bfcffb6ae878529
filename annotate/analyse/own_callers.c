/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/own_callers.h"

#include "analyse/charge.h"
#include "analyse/walk.h"

typedef struct {
    const Selection *selection;
    bool *is_wanted; /* per function */
    Payers payers;
    Id *copy_of; /* per frame: the innermost inlined copy of a wanted function in its chain */
    uint64_t chain, *chain_of; /* per function: the last inline chain that had it */
    Ids copies;                /* scratch: rows */
    OwnCallers rows;
    Map index;
} Search;

static Id row_for(Search *search, Id callee, Id payer) {
    const Selection *selection = search->selection;
    OwnCaller row = {callee, NONE, NONE, 0, 0};
    if (payer != NONE) {
        row.line = frame_own_line(selection, payer);
        row.function = selection->profile->frames.at[payer].function;
    }
    Id fresh = search->rows.count;
    Id id = map_intern(&search->index, key_pair(callee, row.line), fresh);
    if (id == fresh) array_push(&search->rows, row);
    return id;
}

/* Finds the row for each wanted function's innermost copy in the chain of `frame`. */
static void find_copies(Search *search, Id stack, Id frame) {
    const Frame *frames = search->selection->profile->frames.at;
    search->chain++;
    search->copies.count = 0;
    for (Id id = search->copy_of[frame]; id != NONE;
         id = search->copy_of[frames[id].inlined_into]) {
        if (search->chain_of[frames[id].function] == search->chain) continue;
        search->chain_of[frames[id].function] = search->chain;
        Id payer = payer_of(&search->payers, stack, frames[id].inlined_into);
        array_push(&search->copies, row_for(search, frames[id].function, payer));
    }
}

static bool is_wanted_call(const Search *search, Id stack) {
    const Profile *profile = search->selection->profile;
    return search->is_wanted[stack_function(profile, stack)] &&
           profile->stacks.at[stack].entered != ENTERED_CONTINUING;
}

static void step(Walk *walk, void *data, Id id) {
    Search *search = data;
    const Selection *selection = search->selection;
    const Profile *profile = selection->profile;
    const Stack *stack = &profile->stacks.at[id];
    if (stack->parent == NONE) return;
    find_copies(search, stack->parent, profile->sites.at[stack->site].frame);
    array_each(row, &search->copies) walk_hold(walk, *row);
    if (is_wanted_call(search, id))
        walk_hold(walk, row_for(search, stack_function(profile, id), search->payers.inherited[id]));
    if (!profile->codes.at[stack->code].has_inlines) return;
    each_tally(tally, &selection->costs, id) {
        each_piece(piece, selection, tally->block) {
            find_copies(search, id, piece->frame);
            walk_next_part(walk);
            array_each(row, &search->copies) walk_touch(walk, *row, tally->count * piece->weight);
        }
    }
}

static void add_calls(Search *search, Id stack, Id payer, uint64_t calls) {
    Id row = row_for(search, stack_function(search->selection->profile, stack), payer);
    search->rows.at[row].calls += calls;
}

static void count_calls(Search *search) {
    const Selection *selection = search->selection;
    const Profile *profile = selection->profile;
    for (Id id = 0; id < profile->stacks.count; id++)
        if (selection->counted[id] && is_wanted_call(search, id))
            add_calls(search, id, search->payers.inherited[id], profile->stacks.at[id].calls);
    array_each(call, &profile->folded_calls) {
        if (selection->counted[call->from] && search->is_wanted[stack_function(profile, call->to)])
            add_calls(search, call->to,
                      payer_of(&search->payers, call->from, profile->sites.at[call->site].frame),
                      call->calls);
    }
}

static void keep_telling_rows(Search *search, const Costs *costs) {
    bool *is_reached = allocate(search->selection->profile->functions.count, sizeof *is_reached);
    array_each(row, &search->rows) {
        row->cost = costs->at[row - search->rows.at];
        is_reached[row->callee] |= row->cost && row->line != NONE;
    }
    size_t kept = 0;
    array_each(row, &search->rows) {
        if (row->cost && is_reached[row->callee]) search->rows.at[kept++] = *row;
    }
    search->rows.count = kept;
    free(is_reached);
}

static int costliest_first(const void *a, const void *b, void *profile) {
    const OwnCaller *left = a, *right = b;
    if (left->cost != right->cost) return ORDER(right->cost, left->cost);
    if (left->callee != right->callee) return function_order(profile, left->callee, right->callee);
    if (left->line == NONE || right->line == NONE) return ORDER(left->line, right->line);
    return line_order(profile, left->line, right->line);
}

OwnCallers own_callers(const Selection *selection, const CallEdges *edges, Id function) {
    const Profile *profile = selection->profile;
    bool *is_wanted = allocate(profile->functions.count, sizeof *is_wanted);
    bool any_wanted = false, has_yours = false;
    array_each(edge, edges) {
        if ((function == NONE || edge->callee == function) && !selection->mine[edge->caller])
            any_wanted = is_wanted[edge->callee] = true;
    }
    for (Id id = 0; id < profile->frames.count; id++) has_yours |= frame_is_mine(selection, id);
    if (!any_wanted || !has_yours) {
        free(is_wanted);
        return (OwnCallers){0};
    }
    Search search = {.selection = selection,
                     .is_wanted = is_wanted,
                     .payers = payers_new(selection, frame_is_mine),
                     .copy_of = allocate_ids(profile->frames.count),
                     .chain_of = allocate(profile->functions.count, sizeof(uint64_t))};
    for (Id id = 0; id < profile->frames.count; id++) {
        const Frame *frame = &profile->frames.at[id];
        if (frame->inlined_into != NONE)
            search.copy_of[id] =
                search.is_wanted[frame->function] ? id : search.copy_of[frame->inlined_into];
    }
    count_calls(&search);
    Costs costs = walk_inclusive(selection, search.rows.count, step, &search);
    keep_telling_rows(&search, &costs);
    array_sort(&search.rows, costliest_first, (void *)profile);
    free_each(costs.at, search.is_wanted, search.copy_of, search.chain_of, search.copies.at);
    payers_free(&search.payers);
    map_free(&search.index);
    return search.rows;
}
