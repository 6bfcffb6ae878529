/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/breakdown.h"

#include "analyse/charge.h"

Cost *break_down(const Selection *selection, Breakdown by) {
    const Profile *profile = selection->profile;
    Cost *costs = allocate(by == SELF_BY_FUNCTION ? profile->functions.count : profile->lines.count,
                           sizeof *costs);
    Cost *by_frame = by == OWN_BY_LINE ? charge_frames(selection, frame_is_mine)
                                       : charge_shown_frames(selection);
    for (Id id = 0; id < profile->frames.count; id++) {
        const Frame *frame = &profile->frames.at[id];
        if (!by_frame[id]) continue;
        costs[by == OWN_BY_LINE    ? frame_own_line(selection, id)
              : by == SELF_BY_LINE ? frame->line
                                   : frame->function] += by_frame[id];
    }
    free(by_frame);
    return costs;
}

Cost *break_down_blocks(const Selection *selection, const bool *kept, Breakdown by) {
    size_t stacks = selection->profile->stacks.count;
    Selection part = *selection;
    part.costs = (Tallies){0};
    part.self = allocate(stacks, sizeof *part.self);
    part.total = 0;
    array_reserve(&part.costs.tallies, 1);
    for (Id stack = 0; stack < stacks; stack++) {
        array_push(&part.costs.first, (Id)part.costs.tallies.count);
        each_tally(tally, &selection->costs, stack) {
            if (!kept[tally->block]) continue;
            array_push(&part.costs.tallies, *tally);
            part.self[stack] += tally->count * part.blocks.at[tally->block].weight;
        }
        part.total += part.self[stack];
    }
    array_push(&part.costs.first, (Id)part.costs.tallies.count);
    Cost *costs = break_down(&part, by);
    free_each(part.costs.tallies.at, part.costs.first.at, part.self);
    return costs;
}

const Selection *selection_of_event(const Profile *profile, Filters filters, const char *event,
                                    Error *error) {
    filters.event = event;
    return selection_new(profile, &filters, error);
}
