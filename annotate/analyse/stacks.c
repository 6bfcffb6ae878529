/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/stacks.h"

void stack_frames(const Selection *selection, Id stack, Id leaf, Ids *frames) {
    const Profile *profile = selection->profile;
    frames->count = 0;
    Id frame = leaf != NONE ? leaf : profile->codes.at[profile->stacks.at[stack].code].frame;
    Id resumed = NONE; /* the frame that goes on inside a region, and knows the function's line */
    for (const Stack *at = &profile->stacks.at[stack];; at = &profile->stacks.at[at->parent]) {
        for (; frame != NONE; frame = profile->frames.at[frame].inlined_into) {
            const Frame *known = &profile->frames.at[frame];
            bool resumes = resumed != NONE &&
                           known->function == profile->frames.at[resumed].function &&
                           known->depth == profile->frames.at[resumed].depth;
            uint32_t start = start_depth(profile, at - profile->stacks.at);
            if (known->depth <= start && at->entered == ENTERED_CONTINUING) {
                if (!resumes && known->depth == start) resumed = frame;
                continue;
            }
            if (frame_is_shown(selection, frame)) array_push(frames, resumes ? resumed : frame);
            if (resumes) resumed = NONE;
        }
        if (at->parent == NONE) {
            if (!frames->count) array_push(frames, profile->codes.at[at->code].frame);
            break;
        }
        frame = profile->sites.at[at->site].frame;
    }
    for (size_t low = 0, high = frames->count - 1; low < high; low++, high--) {
        Id swapped = frames->at[low];
        frames->at[low] = frames->at[high];
        frames->at[high] = swapped;
    }
}

void each_cost(const Selection *selection, CostVisitor *visit, void *data) {
    const Profile *profile = selection->profile;
    Cost *costs = allocate(profile->frames.count, sizeof *costs);
    Ids leaves = {0};
    for (Id stack = 0; stack < profile->stacks.count; stack++) {
        const Code *code = &profile->codes.at[profile->stacks.at[stack].code];
        if (!selection->self[stack]) continue;
        if (code_has_one_frame(code)) {
            visit(data, stack, code->frame, selection->self[stack]);
            continue;
        }
        each_tally(tally, &selection->costs, stack) {
            each_piece(piece, selection, tally->block) {
                if (!costs[piece->frame]) array_push(&leaves, piece->frame);
                costs[piece->frame] += tally->count * piece->weight;
            }
        }
        array_each(leaf, &leaves) {
            visit(data, stack, *leaf, costs[*leaf]);
            costs[*leaf] = 0;
        }
        leaves.count = 0;
    }
    array_free(&leaves);
    free(costs);
}
