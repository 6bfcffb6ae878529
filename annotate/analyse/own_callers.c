/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/own_callers.h"

#include "analyse/charge.h"
#include "analyse/walk.h"

typedef struct {
    const Selection *selection;
    Id function;
    Payers payers;
    Id *copy_of; /* per frame: the function's innermost inlined copy in its chain, or NONE */
    OwnCallers rows;
    Map index;
} Search;

static Id row_for(Search *search, Id payer) {
    const Selection *selection = search->selection;
    OwnCaller row = {NONE, NONE, 0, 0};
    if (payer != NONE)
        row = (OwnCaller){frame_own_line(selection, payer),
                          selection->profile->frames.at[payer].function, 0, 0};
    Id fresh = search->rows.count, id = map_intern(&search->index, row.line, fresh);
    if (id == fresh) array_push(&search->rows, row);
    return id;
}

static Id row_for_copy(Search *search, Id stack, Id copy) {
    Id host = search->selection->profile->frames.at[copy].inlined_into;
    return row_for(search, payer_of(&search->payers, stack, host));
}

static void step(Walk *walk, void *data, Id id) {
    Search *search = data;
    const Selection *selection = search->selection;
    const Profile *profile = selection->profile;
    const Stack *stack = &profile->stacks.at[id];
    if (stack->parent == NONE) return;
    Id copy = search->copy_of[profile->sites.at[stack->site].frame];
    if (copy != NONE) walk_hold(walk, row_for_copy(search, stack->parent, copy));
    if (stack_function(profile, id) == search->function && stack->entered != ENTERED_CONTINUING)
        walk_hold(walk, row_for(search, search->payers.inherited[id]));
    if (!profile->codes.at[stack->code].has_inlines) return;
    each_tally(tally, &selection->costs, id) {
        each_piece(piece, selection, tally->block) {
            if (search->copy_of[piece->frame] == NONE) continue;
            walk_next_part(walk);
            walk_touch(walk, row_for_copy(search, id, search->copy_of[piece->frame]),
                       tally->count * piece->weight);
        }
    }
}

static void add_calls(Search *search, Id payer, uint64_t calls) {
    Id row = row_for(search, payer);
    search->rows.at[row].calls += calls;
}

static void count_calls(Search *search) {
    const Selection *selection = search->selection;
    const Profile *profile = selection->profile;
    for (Id id = 0; id < profile->stacks.count; id++)
        if (selection->counted[id] && stack_function(profile, id) == search->function &&
            profile->stacks.at[id].entered != ENTERED_CONTINUING)
            add_calls(search, search->payers.inherited[id], profile->stacks.at[id].calls);
    array_each(call, &profile->folded_calls) {
        if (selection->counted[call->from] && stack_function(profile, call->to) == search->function)
            add_calls(search,
                      payer_of(&search->payers, call->from, profile->sites.at[call->site].frame),
                      call->calls);
    }
}

static int costliest_first(const void *a, const void *b, void *profile) {
    const OwnCaller *left = a, *right = b;
    if (left->cost != right->cost) return ORDER(right->cost, left->cost);
    if (left->line == NONE || right->line == NONE) return ORDER(left->line, right->line);
    return line_order(profile, left->line, right->line);
}

OwnCallers own_callers(const Selection *selection, Id function) {
    const Profile *profile = selection->profile;
    Search search = {.selection = selection,
                     .function = function,
                     .payers = payers_new(selection, frame_is_mine),
                     .copy_of = allocate_ids(profile->frames.count)};
    for (Id id = 0; id < profile->frames.count; id++) {
        const Frame *frame = &profile->frames.at[id];
        if (frame->inlined_into != NONE)
            search.copy_of[id] =
                frame->function == function ? id : search.copy_of[frame->inlined_into];
    }
    count_calls(&search);
    Costs costs = walk_inclusive(selection, search.rows.count, step, &search);
    size_t kept = 0;
    for (Id id = 0; id < search.rows.count; id++) {
        search.rows.at[id].cost = costs.at[id];
        if (costs.at[id]) search.rows.at[kept++] = search.rows.at[id];
    }
    search.rows.count = kept;
    array_sort(&search.rows, costliest_first, (void *)profile);
    free_each(costs.at, search.copy_of);
    payers_free(&search.payers);
    map_free(&search.index);
    return search.rows;
}
