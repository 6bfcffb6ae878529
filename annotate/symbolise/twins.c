/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/twins.h"

#include "model/build.h"
#include "util/graph.h"
#include "util/search.h"

const Place *place_at(const Profile *profile, const Code *code, int64_t offset) {
    size_t begun = offset == NO_OFFSET || !code->place_count
                       ? 0
                       : rank_among(place, profile->places.at + code->first_place,
                                    code->place_count, place->offset <= offset);
    return begun ? &profile->places.at[code->first_place + begun - 1] : NULL;
}

Id frame_at(const Profile *profile, Id code, int64_t offset) {
    const Place *place = place_at(profile, &profile->codes.at[code], offset);
    return place ? place->frame : profile->codes.at[code].frame;
}

Id *recorded_codes(const Profile *profile) {
    Id *recorded = allocate_ids(profile->codes.count);
    Map first = {0};
    for (Id id = 0; id < profile->codes.count; id++) {
        const Code *code = &profile->codes.at[id];
        recorded[id] =
            code->number == NONE ? id : map_intern(&first, key_pair(code->input, code->number), id);
    }
    map_free(&first);
    return recorded;
}

/* Fills `copies`, by twin and recorded block. */
static void copy_blocks(Profile *profile, const Id *recorded, Map *copies) {
    Groups blocks = group_by(&profile->blocks, code, profile->codes.count);
    Map alike = {0};
    for (Id twin = 0; twin < profile->codes.count; twin++) {
        Code *code = &profile->codes.at[twin];
        if (recorded[twin] == twin) continue;
        code->same = map_intern(&alike, key_pair(code->same, code->function), twin);
        each_member(id, &blocks, recorded[twin]) {
            Block block = profile->blocks.at[*id];
            block.code = twin;
            map_put(copies, key_pair(twin, *id), profile->blocks.count);
            array_push(&profile->blocks, block);
        }
    }
    map_free(&alike);
    groups_free(&blocks);
}

static void move_tallies(Profile *profile, Id stack, const Map *copies) {
    array_each(event, &profile->events) {
        for (Id i = event->costs.first.at[stack]; i < event->costs.first.at[stack + 1]; i++) {
            Tally *tally = &event->costs.tallies.at[i];
            Id copy = map_find(copies, key_pair(profile->stacks.at[stack].code, tally->block));
            if (copy != NONE) tally->block = copy;
        }
    }
}

static void move_site(Profile *profile, const Id *recorded, Id caller, Id *site) {
    Id code = profile->stacks.at[caller].code;
    if (recorded[code] != code) *site = add_site(profile, code, profile->sites.at[*site].offset);
}

void finish_twins(Profile *profile) {
    Id *recorded = recorded_codes(profile);
    bool any = false;
    for (Id id = 0; id < profile->codes.count; id++) any |= recorded[id] != id;
    Map copies = {0};
    if (any) copy_blocks(profile, recorded, &copies);
    for (Id id = 0; any && id < profile->stacks.count; id++) {
        Stack *stack = &profile->stacks.at[id];
        if (recorded[stack->code] != stack->code) move_tallies(profile, id, &copies);
        if (stack->parent != NONE) move_site(profile, recorded, stack->parent, &stack->site);
    }
    array_each(call, &profile->folded_calls) move_site(profile, recorded, call->from, &call->site);
    map_free(&copies);
    free(recorded);
}
