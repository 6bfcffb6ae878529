/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/charge.h"

static Id *innermost_accepted(const Selection *selection, FrameTest *accepts, bool *any) {
    const Profile *profile = selection->profile;
    Id *within = allocate_ids(profile->frames.count);
    for (Id id = 0; id < profile->frames.count; id++) {
        Id outer = profile->frames.at[id].inlined_into;
        within[id] = accepts(selection, id) ? id : outer == NONE ? NONE : within[outer];
        *any |= within[id] != NONE;
    }
    return within;
}

static Payers payers_given(const Profile *profile, Id *within) {
    Payers payers = {within, allocate_ids(profile->stacks.count)};
    for (Id id = 0; id < profile->stacks.count; id++) {
        const Stack *stack = &profile->stacks.at[id];
        if (stack->parent != NONE)
            payers.inherited[id] =
                payer_of(&payers, stack->parent, profile->sites.at[stack->site].frame);
    }
    return payers;
}

Payers payers_new(const Selection *selection, FrameTest *accepts) {
    bool any = false;
    return payers_given(selection->profile, innermost_accepted(selection, accepts, &any));
}

void payers_free(Payers *payers) {
    free(payers->within);
    free(payers->inherited);
}

/* Pieces are visited once per block, not once per stack, and not at all for code with one frame. */
Cost *charge_frames(const Selection *selection, FrameTest *accepts) {
    const Profile *profile = selection->profile;
    size_t unpaid = profile->frames.count;
    Cost *costs = allocate(unpaid + 1, sizeof *costs);
    bool any = false;
    Id *within = innermost_accepted(selection, accepts, &any);
    if (!any) {
        costs[unpaid] = selection->total;
        free(within);
        return costs;
    }
    Payers payers = payers_given(profile, within);
    uint64_t *counts = allocate(selection->blocks.count, sizeof *counts);
    uint32_t *passed_up = allocate(selection->blocks.count, sizeof *passed_up);
    for (Id block = 0; block < selection->blocks.count; block++)
        each_piece(piece, selection, block) if (within[piece->frame] == NONE) passed_up[block] +=
            piece->weight;
    for (Id stack = 0; stack < profile->stacks.count; stack++) {
        const Code *code = &profile->codes.at[profile->stacks.at[stack].code];
        Cost passed = 0;
        if (code_has_one_frame(code)) {
            Id payer = payer_of(&payers, stack, code->frame);
            costs[payer == NONE ? unpaid : payer] += selection->self[stack];
            continue;
        }
        each_tally(tally, &selection->costs, stack) {
            counts[tally->block] += tally->count;
            passed += tally->count * passed_up[tally->block];
        }
        costs[payers.inherited[stack] == NONE ? unpaid : payers.inherited[stack]] += passed;
    }
    for (Id block = 0; block < selection->blocks.count; block++)
        each_piece(piece, selection, block) if (within[piece->frame] != NONE)
            costs[within[piece->frame]] += counts[block] * piece->weight;
    free(counts);
    free(passed_up);
    payers_free(&payers);
    return costs;
}

Cost *charge_shown_frames(const Selection *selection) {
    const Profile *profile = selection->profile;
    Cost *costs = charge_frames(selection, frame_is_shown);
    if (costs[profile->frames.count])
        costs[profile->codes.at[profile->stacks.at[0].code].frame] += costs[profile->frames.count];
    return costs;
}
