/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/loops.h"

#include "analyse/loop_nest.h"
#include "analyse/walk.h"

/* How many of a block's instructions lie in a loop. */
typedef struct {
    Id loop;
    uint32_t weight;
} Overlap;

typedef struct {
    Id first, count;
} Overlaps;

typedef struct {
    const Selection *selection;
    Loops loops;
    Id *loop_of_site;
    Overlaps *of_block;
    ARRAY(Overlap) overlaps;
    bool *has_loops; /* per code */
} Finder;

/* An upper bound on each machine function's inclusive cost: recursion may count twice. */
static Cost *code_costs(const Selection *selection) {
    const Profile *profile = selection->profile;
    Cost *costs = allocate(profile->codes.count, sizeof *costs);
    for (Id id = 0; id < profile->stacks.count; id++) {
        Cost *cost = &costs[profile->stacks.at[id].code];
        if (*cost < selection->total) *cost += selection->inclusive[id];
    }
    for (Id id = 0; id < profile->codes.count; id++) {
        Id same = profile->codes.at[id].same;
        if (same != id && costs[same] < selection->total) costs[same] += costs[id];
    }
    return costs;
}

static void add_overlap(Finder *finder, Overlaps *overlaps, Id loop) {
    for (Id i = overlaps->first; i < overlaps->first + overlaps->count; i++) {
        if (finder->overlaps.at[i].loop != loop) continue;
        finder->overlaps.at[i].weight++;
        return;
    }
    array_push(&finder->overlaps, (Overlap){loop, 1});
    overlaps->count++;
}

static Id loop_at(const ControlFlow *graph, const Id *loop_of, int64_t offset) {
    Id node = instruction_at(&graph->nodes, offset);
    return node == NONE ? NONE : loop_of[node];
}

typedef struct {
    Groups versions, blocks, sites; /* code by Code.same; the others by code */
} Owners;

static void search_code(Finder *finder, const Flow *flow, const Owners *owners, Id same) {
    const Selection *selection = finder->selection;
    const Profile *profile = selection->profile;
    ControlFlow graph = control_flow_new(selection, flow, same);
    size_t before = finder->loops.count;
    Id *loop_of =
        nest_loops(selection, &graph, profile->codes.at[same].unoptimised, &finder->loops);
    for (size_t i = before; i < finder->loops.count; i++)
        finder->loops.at[i].address += profile->codes.at[same].address;
    Instructions instructions = {0};
    each_member(code, &owners->versions, same) {
        if (!(finder->has_loops[*code] = finder->loops.count > before)) continue;
        each_member(site, &owners->sites, *code) finder->loop_of_site[*site] =
            loop_at(&graph, loop_of, profile->sites.at[*site].offset);
        each_member(block, &owners->blocks, *code) {
            finder->of_block[*block].first = finder->overlaps.count;
            block_instructions(selection, *block, &instructions);
            array_each(instruction,
                       &instructions) for (Id loop = loop_at(&graph, loop_of, instruction->offset);
                                           loop != NONE; loop = finder->loops.at[loop].parent)
                add_overlap(finder, &finder->of_block[*block], loop);
        }
    }
    array_free(&instructions);
    free(loop_of);
    control_flow_free(&graph);
}

static void step(Walk *walk, void *data, Id id) {
    Finder *finder = data;
    const Stack *stack = &finder->selection->profile->stacks.at[id];
    if (stack->site == NONE) return;
    for (Id loop = finder->loop_of_site[stack->site]; loop != NONE;
         loop = finder->loops.at[loop].parent)
        walk_hold(walk, loop);
    if (!finder->has_loops[stack->code]) return;
    each_tally(tally, &finder->selection->costs, id) {
        Overlaps overlaps = finder->of_block[tally->block];
        walk_next_part(walk);
        for (Id i = overlaps.first; i < overlaps.first + overlaps.count; i++) {
            Overlap overlap = finder->overlaps.at[i];
            walk_touch(walk, overlap.loop, tally->count * overlap.weight);
            finder->loops.at[overlap.loop].self += tally->count * overlap.weight;
        }
    }
}

static int cheapest_first(const void *a, const void *b, void *data) {
    const Loop *loops = data, *left = &loops[*(const Id *)a], *right = &loops[*(const Id *)b];
    int order = ORDER(left->inclusive, right->inclusive);
    if (!order) order = ORDER(right->address, left->address);
    return order ? order : ORDER(*(const Id *)b, *(const Id *)a);
}

static bool is_shown(const Selection *selection, const Loop *loop) {
    return loop->inclusive && !selection->hidden[loop->function];
}

static Loops in_tree_order(const Selection *selection, const Loops *loops) {
    Groups nested = group_by(loops, parent, loops->count);
    Id *row = allocate_ids(loops->count);
    Ids waiting = {0};
    Loops ordered = {0};
    for (Id id = 0; id < loops->count; id++)
        if (loops->at[id].parent == NONE) array_push(&waiting, id);
    array_sort(&waiting, cheapest_first, loops->at);
    array_reserve(&ordered, loops->count);
    while (waiting.count) {
        Id id = waiting.at[--waiting.count], *first = nested.members + nested.first[id];
        Loop loop = loops->at[id];
        row[id] = loop.parent = loop.parent == NONE ? NONE : row[loop.parent];
        loop.depth = loop.parent == NONE ? 0 : ordered.at[loop.parent].depth + 1;
        if (is_shown(selection, &loop)) {
            row[id] = ordered.count;
            array_push(&ordered, loop);
        }
        qsort_r(first, nested.first[id + 1] - nested.first[id], sizeof(Id), cheapest_first,
                loops->at);
        each_member(inner, &nested, id) array_push(&waiting, *inner);
    }
    array_free(&waiting);
    free(row);
    groups_free(&nested);
    return ordered;
}

Loops find_loops(const Selection *selection, Cost least) {
    const Profile *profile = selection->profile;
    Finder finder = {.selection = selection,
                     .loop_of_site = allocate_ids(profile->sites.count),
                     .of_block = allocate(selection->blocks.count, sizeof(Overlaps)),
                     .has_loops = allocate(profile->codes.count, sizeof(bool))};
    size_t codes = profile->codes.count;
    Owners owners = {group_by(&profile->codes, same, codes),
                     group_by(&selection->blocks, code, codes),
                     group_by(&profile->sites, code, codes)};
    Flow flow = flow_new(selection);
    Cost *bounds = code_costs(selection);
    for (Id code = 0; code < codes; code++)
        if (bounds[code] >= least && bounds[code] &&
            flow.blocks.first[code] < flow.blocks.first[code + 1])
            search_code(&finder, &flow, &owners, code);
    Costs costs = finder.loops.count ? walk_inclusive(selection, finder.loops.count, step, &finder)
                                     : (Costs){0};
    for (Id id = 0; id < finder.loops.count && id < costs.count; id++)
        finder.loops.at[id].inclusive = costs.at[id];
    Loops ordered = in_tree_order(selection, &finder.loops);
    free_each(costs.at, bounds, finder.loops.at, finder.loop_of_site, finder.of_block,
              finder.overlaps.at, finder.has_loops);
    flow_free(&flow);
    groups_free(&owners.versions);
    groups_free(&owners.blocks);
    groups_free(&owners.sites);
    return ordered;
}

static int hottest_first(const void *a, const void *b, void *profile) {
    const Loop *left = a, *right = b;
    int order = ORDER(right->inclusive, left->inclusive);
    if (!order) order = ORDER(left->address, right->address);
    if (!order) order = function_order(profile, left->function, right->function);
    return order ? order : ORDER(left->depth, right->depth);
}

Loops hottest_loops(const Selection *selection, Cost least, size_t most) {
    if (selection->profile->sampled || selection->profile->estimated) return (Loops){0};
    Loops loops = find_loops(selection, least);
    bool any_own = false;
    size_t kept = 0;
    array_sort(&loops, hottest_first, (void *)selection->profile);
    array_each(loop, &loops) any_own |= loop->own_line != NONE && loop->inclusive >= least;
    array_each(loop, &loops) if (kept < most && loop->inclusive >= least &&
                                 (loop->own_line != NONE || !any_own)) loops.at[kept++] = *loop;
    loops.count = kept;
    return loops;
}
