/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/focus.h"

#include <string.h>

typedef struct {
    bool *
        frames; /* whether a frame's chain holds a focused function or line; NULL without --focus */
    Id *twins;  /* per block, the copy that has only its focused pieces */
} Focus;

static Focus focus_new(const Profile *profile, const Target *focused) {
    return (Focus){target_frames(focused, profile), allocate_ids(profile->blocks.count)};
}

/* Until they have a capacity, the selection's blocks and pieces are the profile's. */
static void make_room_for_twins(Selection *selection) {
    const Profile *profile = selection->profile;
    if (selection->blocks.capacity) return;
    selection->blocks.at = NULL;
    selection->pieces.at = NULL;
    array_reserve(&selection->blocks, profile->blocks.count);
    array_reserve(&selection->pieces, profile->pieces.count);
    memcpy(selection->blocks.at, profile->blocks.at, profile->blocks.count * sizeof(Block));
    memcpy(selection->pieces.at, profile->pieces.at, profile->pieces.count * sizeof(Piece));
}

/* A block with no focused piece has a twin of weight 0. */
static const Block *focused_twin(Selection *selection, Focus *focus, Id id) {
    if (focus->twins[id] == NONE) {
        make_room_for_twins(selection);
        Block twin = selection->blocks.at[id];
        twin.first_piece = selection->pieces.count;
        twin.piece_count = twin.weight = 0;
        each_piece(piece, selection->profile, id) {
            if (!focus->frames[piece->frame]) continue;
            array_push(&selection->pieces, *piece);
            twin.piece_count++;
            twin.weight += piece->weight;
        }
        focus->twins[id] = selection->blocks.count;
        array_push(&selection->blocks, twin);
    }
    return &selection->blocks.at[focus->twins[id]];
}

void keep_focused_costs(Selection *selection, const Target *focused) {
    const Profile *profile = selection->profile;
    Focus focus = focused ? focus_new(profile, focused) : (Focus){0};
    bool *counted = selection->counted;
    Tallies kept = {0};
    array_reserve(&kept.tallies, 1);
    for (Id id = 0; id < profile->stacks.count; id++) {
        const Stack *stack = &profile->stacks.at[id];
        const Code *code = &profile->codes.at[stack->code];
        array_push(&kept.first, (Id)kept.tallies.count);
        if (!counted[id]) continue;
        counted[id] =
            !focused || focus.frames[code->frame] ||
            (stack->parent != NONE &&
             (counted[stack->parent] || focus.frames[profile->sites.at[stack->site].frame]));
        each_tally(tally, &selection->costs, id) {
            if (counted[id])
                array_push(&kept.tallies, *tally);
            else if ((code->has_inlines || (focused && focused->has_lines)) &&
                     focused_twin(selection, &focus, tally->block)->weight)
                array_push(&kept.tallies, (Tally){focus.twins[tally->block], tally->count});
        }
    }
    array_push(&kept.first, (Id)kept.tallies.count);
    selection->costs = kept;
    free_each(focus.frames, focus.twins);
}
