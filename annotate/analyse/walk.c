/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/walk.h"

#include "util/graph.h"

typedef struct {
    uint64_t part; /* the last that touched it */
    bool held;
} KeyState;

struct Walk {
    Costs costs;
    ARRAY(KeyState) keys;
    Ids held;
    Cost inclusive;
    uint64_t part;
};

static KeyState *state_of(Walk *walk, Id key) {
    while (walk->keys.count <= key) {
        array_push(&walk->keys, (KeyState){0});
        array_push(&walk->costs, 0);
    }
    return &walk->keys.at[key];
}

void walk_hold(Walk *walk, Id key) {
    KeyState *state = state_of(walk, key);
    if (state->held) return;
    state->held = true;
    array_push(&walk->held, key);
    walk->costs.at[key] += walk->inclusive;
}

void walk_next_part(Walk *walk) {
    walk->part++;
}

void walk_touch(Walk *walk, Id key, Cost cost) {
    KeyState *state = state_of(walk, key);
    if (state->held || state->part == walk->part) return;
    state->part = walk->part;
    walk->costs.at[key] += cost;
}

typedef struct {
    Id stack, held_by_callers;
} Visit;

Costs walk_inclusive(const Selection *selection, size_t key_count, WalkStep *step, void *data) {
    const Profile *profile = selection->profile;
    const Cost *inclusive = selection->inclusive;
    Groups children = group_by(&profile->stacks, parent, profile->stacks.count);
    Walk walk = {0};
    ARRAY(Visit) waiting = {0};
    state_of(&walk, key_count);
    for (Id root = 0; root < profile->stacks.count; root++) {
        if (profile->stacks.at[root].parent == NONE) array_push(&waiting, (Visit){root, 0});
        while (waiting.count) {
            Visit visit = waiting.at[--waiting.count];
            while (walk.held.count > visit.held_by_callers)
                walk.keys.at[walk.held.at[--walk.held.count]].held = false;
            walk.inclusive = inclusive[visit.stack];
            step(&walk, data, visit.stack);
            for (Id i = children.first[visit.stack + 1]; i-- > children.first[visit.stack];) {
                Id child = children.members[i];
                if (!inclusive[child]) continue;
                __builtin_prefetch(&profile->stacks.at[child]);
                __builtin_prefetch(&children.first[child]);
                __builtin_prefetch(&selection->self[child]);
                array_push(&waiting, (Visit){child, walk.held.count});
            }
        }
    }
    array_free(&waiting);
    array_free(&walk.keys);
    array_free(&walk.held);
    groups_free(&children);
    return walk.costs;
}

/* How much of one run of a block has the key among its inlined frames. */
typedef struct {
    Id key;
    Cost weight;
} KeyWeight;

typedef struct {
    const Selection *selection;
    const Id *keys;
    ARRAY(KeyWeight) weights;
    Id *first_weight; /* per block, and one more */
} FrameKeys;

/* A block runs under many stacks, so its pieces are summed by key once. */
static void weigh_blocks(FrameKeys *by, size_t key_count) {
    const Selection *selection = by->selection;
    const Frame *frames = selection->profile->frames.at;
    struct {
        Id weight;
        uint64_t piece;
    } *latest = allocate(key_count, sizeof *latest);
    uint64_t pieces = 0;
    by->first_weight = allocate(selection->blocks.count + 1, sizeof(Id));
    array_reserve(&by->weights, selection->blocks.count + 1);
    for (Id block = 0; block < selection->blocks.count; block++) {
        uint64_t pieces_before = pieces;
        each_piece(piece, selection, block) {
            pieces++;
            for (Id frame = piece->frame; frame != NONE; frame = frames[frame].inlined_into) {
                Id key = by->keys[frame];
                if (key == NONE || latest[key].piece == pieces) continue;
                if (latest[key].piece <= pieces_before) {
                    latest[key].weight = by->weights.count;
                    array_push(&by->weights, (KeyWeight){key, 0});
                }
                latest[key].piece = pieces;
                by->weights.at[latest[key].weight].weight += piece->weight;
            }
        }
        by->first_weight[block + 1] = by->weights.count;
    }
    free(latest);
}

static void step_by_frame(Walk *walk, void *data, Id id) {
    const FrameKeys *by = data;
    const Selection *selection = by->selection;
    const Profile *profile = selection->profile;
    const Stack *stack = &profile->stacks.at[id];
    const Code *code = &profile->codes.at[stack->code];
    Id frame = stack->site == NONE ? NONE : profile->sites.at[stack->site].frame;
    for (; frame != NONE; frame = profile->frames.at[frame].inlined_into)
        if (by->keys[frame] != NONE) walk_hold(walk, by->keys[frame]);
    if (code_has_one_frame(code)) {
        walk_next_part(walk);
        for (frame = code->frame; frame != NONE; frame = profile->frames.at[frame].inlined_into)
            if (by->keys[frame] != NONE) walk_touch(walk, by->keys[frame], selection->self[id]);
        return;
    }
    each_tally(tally, &selection->costs, id) {
        walk_next_part(walk);
        for (Id i = by->first_weight[tally->block]; i < by->first_weight[tally->block + 1]; i++)
            walk_touch(walk, by->weights.at[i].key, tally->count * by->weights.at[i].weight);
    }
}

Costs inclusive_by_frame(const Selection *selection, const Id *key_of_frame, size_t key_count) {
    FrameKeys by = {.selection = selection, .keys = key_of_frame};
    weigh_blocks(&by, key_count);
    Costs costs = walk_inclusive(selection, key_count, step_by_frame, &by);
    free_each(by.weights.at, by.first_weight);
    return costs;
}
