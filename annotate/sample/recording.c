// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/recording.h"

#include "base/format.h"

#include <stdio.h>
#include <string.h>

enum { MOST_OWN_TRACKS = 500, MOST_TRACKS = 1000, MOST_NODES = 1 << 20, MOST_STRETCHES = 100000 };

void recording_free(Recording *recording) {
    code_table_free(&recording->code);
    array_each(track, &recording->tracks) free_each(track->stretches.at, track->command);
    array_free(&recording->nodes);
    array_free(&recording->spots);
    array_free(&recording->tracks);
    map_free(&recording->index.offsets);
    map_free(&recording->index.calls);
    map_free(&recording->index.nodes);
    map_free(&recording->index.spots);
    map_free(&recording->index.shared_tracks);
}

static Id add_track(Recording *recording, const char *name, bool shared) {
    Id id = (Id)recording->tracks.count;
    Track track = {.root = (Id)recording->nodes.count, .shared = shared};
    snprintf(track.name, sizeof track.name, "%s", name);
    array_push(&recording->tracks, track);
    array_push(&recording->nodes, (Node){.parent = NONE, .routine = id, .how = NODE_THREAD});
    return id;
}

Id recording_track(Recording *recording, const char *name) {
    Id fresh = (Id)recording->tracks.count, id = fresh;
    bool shared = fresh >= MOST_OWN_TRACKS;
    if (shared) {
        Map *by_name = &recording->index.shared_tracks;
        if (fresh >= MOST_TRACKS && map_find(by_name, hash_bytes(name, strlen(name))) == NONE)
            name = "";
        id = map_intern(by_name, hash_bytes(name, strlen(name)), fresh);
    }
    if (id == fresh) add_track(recording, name, shared);
    recording->tracks.at[id].threads++;
    return id;
}

static Id number(Map *map, uint64_t key) {
    return map_intern(map, key, (Id)map->count);
}

// NONE if the child is new and `may_grow` is false.
static Id child(Recording *recording, Node node, bool may_grow) {
    Id site = number(&recording->index.offsets, (uint64_t)node.site);
    Id call = number(&recording->index.calls,
                     key_pair(node.routine, site * 2 + (node.how == HOW_SIGNAL)));
    uint64_t key = key_pair(node.parent, call);
    if (!may_grow) return map_find(&recording->index.nodes, key);
    Id id = map_intern(&recording->index.nodes, key, (Id)recording->nodes.count);
    node.depth = recording->nodes.at[node.parent].depth + 1;
    if (id == recording->nodes.count) array_push(&recording->nodes, node);
    return id;
}

static Id gap_below(Recording *recording, Id root) {
    return child(recording, (Node){.parent = root, .routine = NONE, .how = NODE_GAP}, true);
}

// Each recursive call site stays on the stack once, as it may be in an inlined function.
static bool repeats_recursion(const Recording *recording, const Node *call) {
    if (call->how != HOW_CALL) return false;
    const Node *nodes = recording->nodes.at;
    for (const Node *node = &nodes[call->parent];
         node->how == HOW_CALL && node->routine == call->routine; node = &nodes[node->parent])
        if (node->site == call->site && nodes[node->parent].routine == call->routine) return true;
    return false;
}

static Id descend(Recording *recording, Id top, const Backtrace *trace) {
    bool may_grow = recording->nodes.count < MOST_NODES;
    Node call = {.parent = top, .how = HOW_UNKNOWN};
    for (size_t i = trace->frames.count; i-- && call.parent != NONE;) {
        const Activation *frame = &trace->frames.at[i];
        call.routine = frame->position.routine;
        if (frame->handler) call.how = HOW_SIGNAL;
        if (!repeats_recursion(recording, &call)) call.parent = child(recording, call, may_grow);
        call.site = frame->position.offset;
        call.how = HOW_CALL;
    }
    return call.parent;
}

Id recording_spot(Recording *recording, Id track, const Backtrace *trace) {
    Id root = recording->tracks.at[track].root;
    Position leaf = trace->frames.at[0].position;
    Spot spot = {.offset = leaf.offset, .cut = !trace->whole};
    spot.node = descend(recording, spot.cut ? gap_below(recording, root) : root, trace);
    if (spot.node == NONE) {
        Node alone = {
            .parent = gap_below(recording, root), .routine = leaf.routine, .how = HOW_UNKNOWN};
        spot.node = child(recording, alone, true);
        spot.cut = true;
    }
    uint64_t key = key_pair(spot.node, number(&recording->index.offsets, (uint64_t)leaf.offset));
    Id id = number(&recording->index.spots, key);
    if (id == recording->spots.count) array_push(&recording->spots, spot);
    return id;
}

void recording_count_sample(Recording *recording, Id spot, SampledEvent event) {
    recording->samples[event]++;
    recording->cut_samples[event] += recording->spots.at[spot].cut;
}

static Id common_ancestor(const Recording *recording, Id a, Id b) {
    const Node *nodes = recording->nodes.at;
    while (a != b) {
        if (nodes[a].depth > nodes[b].depth)
            a = nodes[a].parent;
        else
            b = nodes[b].parent;
    }
    return a;
}

// Whether `next` could be made part of `last`.
static bool absorb(const Recording *recording, Stretch *last, const Stretch *next) {
    if (last->end != next->start) {
        if (next->end - last->start >= recording->resolution_us) return false;
    } else if (last->node != next->node || last->blocked != next->blocked) {
        if (last->end - last->start >= recording->resolution_us) return false;
        if (next->end - next->start >= recording->resolution_us) return false;
    }
    last->node = common_ancestor(recording, last->node, next->node);
    last->blocked &= next->blocked;
    last->end = next->end;
    return true;
}

static void merge_short_stretches(Recording *recording) {
    recording->stretch_count = 0;
    array_each(track, &recording->tracks) {
        size_t kept = 0;
        array_each(stretch, &track->stretches) {
            if (!kept || !absorb(recording, &track->stretches.at[kept - 1], stretch))
                track->stretches.at[kept++] = *stretch;
        }
        track->stretches.count = kept;
        recording->stretch_count += kept;
    }
}

void recording_add_stretch(Recording *recording, Id id, Stretch stretch) {
    Track *track = &recording->tracks.at[id];
    if (!recording->timeline || track->shared || stretch.end <= stretch.start) return;
    Stretch *last = track->stretches.count ? &array_last(&track->stretches) : NULL;
    if (last && last->end == stretch.start && last->node == stretch.node &&
        last->blocked == stretch.blocked) {
        last->end = stretch.end;
        return;
    }
    array_push(&track->stretches, stretch);
    if (++recording->stretch_count < MOST_STRETCHES) return;
    merge_short_stretches(recording);
    while (recording->stretch_count > MOST_STRETCHES * 3 / 4) {
        recording->resolution_us *= 2;
        merge_short_stretches(recording);
    }
}

// The routine that a node's provisional one is settled as, or NULL. Adds to `offset` the distance
// between the two.
static const Routine *settle(const Recording *recording, Id id, int64_t *offset) {
    const Node *node = &recording->nodes.at[id];
    if (node->how == NODE_THREAD || node->how == NODE_GAP) return NULL;
    const Routine *routines = recording->code.routines.at, *routine = &routines[node->routine];
    if (routine->settled_as == NONE) return NULL;
    *offset += (int64_t)(routine->address - routines[routine->settled_as].address);
    return routine;
}

static void replace_provisional_routines(Recording *recording) {
    array_each(spot, &recording->spots) settle(recording, spot->node, &spot->offset);
    // Children first, while their parents are still provisional.
    for (Id id = (Id)recording->nodes.count; id--;) {
        Node *node = &recording->nodes.at[id];
        if (node->parent != NONE) settle(recording, node->parent, &node->site);
        const Routine *provisional = settle(recording, id, &(int64_t){0});
        if (provisional) node->routine = provisional->settled_as;
    }
}

// Its track counts as no thread.
static void add_unseen(Recording *recording, uint64_t ns) {
    static const char name[] = "[unseen]";
    Id track = add_track(recording, name, true);
    Node node = {.parent = recording->tracks.at[track].root,
                 .routine = code_pseudo_routine(&recording->code, name),
                 .how = HOW_UNKNOWN};
    Spot spot = {.node = child(recording, node, true), .ns[EVENT_CPU] = ns};
    array_push(&recording->spots, spot);
}

void recording_settle(Recording *recording, uint64_t kernel_ns) {
    enum { LEAST_NS = 4000000 };
    replace_provisional_routines(recording);
    uint64_t seen_ns = 0;
    array_each(spot, &recording->spots) seen_ns += spot->ns[EVENT_CPU];
    uint64_t rest = kernel_ns > seen_ns ? kernel_ns - seen_ns : 0;
    if (rest >= LEAST_NS && rest >= kernel_ns / 100) add_unseen(recording, rest);
}
