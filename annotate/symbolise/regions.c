/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/regions.h"

#include "model/build.h"

static void include(const Profile *profile, Id *common, Id frame) {
    *common = *common == NONE ? frame : frames_in_common(profile, *common, frame);
}

/* Tells a continuing stack's caller, or a region with several of them, of a frame inside it. */
static void pass_up(const Profile *profile, Id *common, Id id) {
    const Stack *stack = &profile->stacks.at[id], *parent = &profile->stacks.at[stack->parent];
    const Site *site = &profile->sites.at[stack->site];
    bool is_region = profile->codes.at[stack->code].kind == FUNCTION_REGION;
    if (stack->entered == ENTERED_CONTINUING || is_region) {
        if (common[id] != NONE) include(profile, &common[stack->parent], common[id]);
    } else if (parent->entered == ENTERED_CONTINUING && site->offset != NO_OFFSET) {
        include(profile, &common[stack->parent], site->frame);
    }
}

/* Per continuing stack and region, the innermost frame that holds all that ran in it. */
static Id *find_common_frames(const Profile *profile) {
    Id *common = allocate_ids(profile->stacks.count);
    for (Id id = profile->stacks.count; id--;) {
        if (profile->stacks.at[id].entered == ENTERED_CONTINUING)
            each_tally(tally, &main_event(profile)->costs, id)
                each_piece(piece, profile, tally->block)
                    include(profile, &common[id], piece->frame);
        if (profile->stacks.at[id].parent != NONE) pass_up(profile, common, id);
    }
    return common;
}

static bool is_frame_of(const Profile *profile, Id frame, Id stack) {
    return profile->frames.at[frame_at_depth(profile, frame, 0)].function ==
           stack_function(profile, stack);
}

void place_regions(Profile *profile) {
    if (!profile->regions.count) return;
    Id *common = find_common_frames(profile);
    for (Id id = 0; id < profile->stacks.count; id++) {
        Stack *stack = &profile->stacks.at[id];
        if (stack->parent == NONE) continue;
        Id above = common[stack->parent];
        if (profile->codes.at[stack->code].kind != FUNCTION_REGION) {
            if (stack->entered == ENTERED_CONTINUING && above != NONE &&
                is_frame_of(profile, above, id))
                map_put(&profile->index.resumed_depths, id, profile->frames.at[above].depth);
        } else if (common[id] != NONE && is_frame_of(profile, common[id], stack->parent)) {
            Frame frame = profile->frames.at[common[id]];
            Site site = {NO_OFFSET, profile->stacks.at[stack->parent].code,
                         add_frame(profile, frame.function, UNKNOWN_LINE, frame.inlined_into)};
            stack->site = profile->sites.count;
            array_push(&profile->sites, site);
        } else {
            bool in_region =
                profile->codes.at[profile->stacks.at[stack->parent].code].kind == FUNCTION_REGION;
            common[id] = in_region ? above : NONE;
        }
    }
    free(common);
}
