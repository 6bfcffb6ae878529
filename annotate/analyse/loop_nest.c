/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/loop_nest.h"

#include "analyse/resumption.h"

enum { DEEPEST_LOOP = 24, STRAYS_ONE_IN = 4 };

typedef struct {
    const Selection *selection;
    const ControlFlow *graph;
    bool unoptimised;
    Loops *loops;
    Id *loop_of;
    Groups leaving, arriving;
    const Id *cycle_of; /* per node, at the depth being searched */
    bool *is_head;
    /* Per node, the arrivals that enter no loop: from its own cycle or a resumption, and by `rep`.
     */
    uint64_t *from_inside, *repeats;
    uint64_t *resumed; /* per node, at the depth being searched */
} Nest;

typedef struct {
    const Id *first, *end;
} Members;

static bool lies_in(const Nest *nest, Id node, Id frame) {
    uint32_t depth = nest->selection->profile->frames.at[frame].depth;
    Id shared =
        frames_in_common(nest->selection->profile, frame, nest->graph->nodes.at[node].frame);
    return nest->selection->profile->frames.at[shared].depth == depth;
}

static bool has_line(const Nest *nest, Id node) {
    const Profile *profile = nest->selection->profile;
    return profile->lines.at[profile->frames.at[nest->graph->nodes.at[node].frame].line].number;
}

/* The frame of the innermost inlined call, or of the machine function, that holds the loop. A few
 * of its caller's instructions, or padding, may lie in a loop of yours, but never a branch. An
 * instruction with no line, such as a move between registers, says nothing of where a loop is. */
static Id common_frame(const Nest *nest, Members members, Id head) {
    const Profile *profile = nest->selection->profile;
    Id of_all = NONE, of_branches = NONE;
    for (const Id *node = members.first; node < members.end; node++) {
        Id frame = nest->graph->nodes.at[*node].frame;
        if (!has_line(nest, *node)) continue;
        of_all = of_all == NONE ? frame : frames_in_common(profile, of_all, frame);
        if (nest->graph->ends[*node])
            of_branches =
                of_branches == NONE ? frame : frames_in_common(profile, of_branches, frame);
    }
    if (of_all == NONE) return nest->graph->nodes.at[head].frame;
    if (of_branches == NONE || !nest->selection->mine[profile->frames.at[of_branches].function])
        return of_all;
    ptrdiff_t strays = 0;
    for (const Id *node = members.first; node < members.end; node++)
        strays += has_line(nest, *node) && !lies_in(nest, *node, of_branches);
    return strays * STRAYS_ONE_IN <= members.end - members.first ? of_branches : of_all;
}

static Id line_at_depth(const Nest *nest, Id node, uint32_t depth) {
    return nest->selection->profile->frames
        .at[frame_at_depth(nest->selection->profile, nest->graph->nodes.at[node].frame, depth)]
        .line;
}

/* Compilers give stray instructions the lines of earlier declarations, so a loop starts at the
 * first line that has one of its branches. */
static void locate(const Nest *nest, Members members, Id head, Loop *loop) {
    const Profile *profile = nest->selection->profile;
    const Line *lines = profile->lines.at;
    Id common = common_frame(nest, members, head), first = NONE;
    const Frame *frame = &profile->frames.at[common];
    Id file = lines[profile->functions.at[frame->function].line].file;
    uint32_t last = 0;
    for (const Id *node = members.first; node < members.end; node++) {
        Id line = line_at_depth(nest, *node, frame->depth);
        char end = nest->graph->ends[*node];
        if (lines[line].file != file || !lines[line].number || !lies_in(nest, *node, common))
            continue;
        if (lines[line].number > last) last = lines[line].number;
        if (end && end != 'k' && (first == NONE || lines[line].number < lines[first].number))
            first = line;
    }
    loop->function = frame->function;
    loop->inline_depth = frame->depth;
    loop->line = first == NONE ? frame->line : first;
    loop->last_line = lines[loop->line].file == file && last ? last : lines[loop->line].number;
    loop->address = nest->graph->nodes.at[head].offset;
    loop->own_line = nest->selection->mine[frame->function] ? loop->line : NONE;
    for (Id outer = frame->inlined_into; outer != NONE && loop->own_line == NONE;
         outer = profile->frames.at[outer].inlined_into)
        loop->own_line = frame_own_line(nest->selection, outer);
}

/* A loop that tests before its body runs its head once more than it iterates. This counts the
 * exits from such a test: one that follows the head directly, on the loop's own first line.
 * One instruction of the body may have been moved before it. A test that awaits also leaves the
 * loop to suspend, which is no exit if it comes back. */
static uint64_t exits_before_body(const Nest *nest, Members members, Id head, const Loop *loop) {
    uint32_t depth = nest->selection->profile->frames.at[common_frame(nest, members, head)].depth;
    bool one_line = loop->last_line == nest->selection->profile->lines.at[loop->line].number;
    if (one_line && !nest->unoptimised) return 0;
    Id node = head;
    /* gcc reads a coroutine's variables on the line of its declaration. */
    Id declared = nest->selection->profile->functions.at[loop->function].line;
    unsigned strays = 0;
    uint64_t exits = 0, returns = 0;
    bool suspends = false;
    for (const Id *step = members.first; step < members.end; step++)
        suspends |= nest->resumed[*step] > 0;
    for (const Id *step = members.first; step < members.end; step++) {
        uint64_t leaving = 0;
        bool forks = false;
        Id next = NONE, line = line_at_depth(nest, node, depth);
        bool is_elsewhere = line != loop->line && line != declared &&
                            nest->selection->profile->lines.at[line].number && has_line(nest, node);
        if (is_elsewhere && (nest->graph->ends[node] || ++strays > 1)) break;
        if (node != head) returns += nest->resumed[node];
        each_member(id, &nest->leaving, node) {
            const FlowEdge *edge = &nest->graph->edges.at[*id];
            if (nest->loop_of[edge->to] != nest->loop_of[head])
                leaving += edge->count;
            else if (next != NONE || edge->to == head)
                forks = true;
            else
                next = edge->to;
        }
        if (forks) break;
        exits += leaving;
        if ((exits && !suspends) || next == NONE) break;
        node = next;
    }
    return exits > returns ? exits - returns : 0;
}

/* A compiler may split one loop into an inner cycle for its common path and an outer one for the
 * rest of its body. Two loops written on one line differ: the outer one has no body of its own. */
static bool is_split_from_parent(const Nest *nest, Members members, const Loop *loop) {
    const Loop *parent = loop->parent == NONE ? NULL : &nest->loops->at[loop->parent];
    const Line *lines = nest->selection->profile->lines.at;
    if (!parent || parent->line != loop->line || parent->inline_depth != loop->inline_depth ||
        !lines[loop->line].number)
        return false;
    for (Id node = 0; node < nest->graph->nodes.count; node++) {
        if (members.first < members.end && *members.first == node) {
            members.first++;
        } else if (nest->loop_of[node] == loop->parent && nest->graph->ends[node]) {
            Line line = lines[line_at_depth(nest, node, loop->inline_depth)];
            if (line.file == lines[loop->line].file && line.number > lines[loop->line].number)
                return true;
        }
    }
    return false;
}

static void discount_resumptions(Nest *nest, Members members) {
    const ControlFlow *graph = nest->graph;
    Ids entering = {0}, resuming = {0};
    for (const Id *node = members.first; node < members.end; node++) {
        each_member(id, &nest->arriving, *node) {
            if (nest->cycle_of[graph->edges.at[*id].from] != nest->cycle_of[*node])
                array_push(&entering, *id);
        }
    }
    if (entering.count > 1) {
        const Profile *profile = nest->selection->profile;
        Loop place;
        locate(nest, members, *members.first, &place);
        Cycle cycle = {profile,
                       graph,
                       &nest->arriving,
                       common_frame(nest, members, *members.first),
                       profile->lines.at[place.line].number,
                       place.last_line};
        separate_resumptions(&cycle, &entering, &resuming);
    }
    array_each(id, &resuming) {
        const FlowEdge *edge = &graph->edges.at[*id];
        nest->from_inside[edge->to] += edge->count;
        nest->resumed[edge->to] += edge->count;
    }
    free_each(entering.at, resuming.at);
}

static void add_loop(Nest *nest, Members members) {
    discount_resumptions(nest, members);
    Id head = *members.first, id = nest->loops->count;
    Loop loop = {.parent = nest->loop_of[head]};
    uint64_t most = 0;
    for (const Id *node = members.first; node < members.end; node++) {
        uint64_t entries =
            nest->graph->nodes.at[*node].count - nest->repeats[*node] - nest->from_inside[*node];
        loop.entries += entries;
        if (entries > most) {
            most = entries;
            head = *node;
        }
    }
    nest->is_head[head] = true;
    locate(nest, members, head, &loop);
    uint64_t arrivals = nest->graph->nodes.at[head].count - nest->repeats[head];
    if (is_split_from_parent(nest, members, &loop)) {
        if (arrivals > loop.entries)
            nest->loops->at[loop.parent].iterations += arrivals - loop.entries;
        return;
    }
    for (const Id *node = members.first; node < members.end; node++) nest->loop_of[*node] = id;
    loop.iterations = arrivals - exits_before_body(nest, members, head, &loop);
    array_push(nest->loops, loop);
}

/* Finds all the loops of one depth. False where there are none. */
static bool add_level(Nest *nest, uint32_t depth) {
    const ControlFlow *graph = nest->graph;
    Arcs arcs = {0};
    size_t count;
    bool any = false;
    array_each(edge, &graph->edges) if (!nest->is_head[edge->to] &&
                                        (!depth || nest->loop_of[edge->to] != NONE))
        array_push(&arcs, (Arc){edge->from, edge->to});
    Id *component = strong_components(graph->nodes.count, &arcs, &count);
    bool *is_cycle = allocate(count, sizeof *is_cycle);
    for (Id node = 0; node < graph->nodes.count; node++)
        nest->from_inside[node] = nest->resumed[node] = 0;
    array_each(edge, &graph->edges) {
        if (edge->from == edge->to && graph->ends[edge->to] == 's') {
            nest->repeats[edge->to] = edge->count;
        } else if (component[edge->from] == component[edge->to] && !nest->is_head[edge->to]) {
            any = is_cycle[component[edge->to]] = true;
            nest->from_inside[edge->to] += edge->count;
        }
    }
    Groups cycles = groups_new(count, component, graph->nodes.count, sizeof *component);
    nest->cycle_of = component;
    for (Id id = 0; id < count; id++)
        if (is_cycle[id])
            add_loop(nest, (Members){cycles.members + cycles.first[id],
                                     cycles.members + cycles.first[id + 1]});
    groups_free(&cycles);
    free(is_cycle);
    free(component);
    array_free(&arcs);
    return any;
}

Id *nest_loops(const Selection *selection, const ControlFlow *graph, bool unoptimised,
               Loops *loops) {
    size_t count = graph->nodes.count;
    Nest nest = {.selection = selection,
                 .graph = graph,
                 .unoptimised = unoptimised,
                 .loops = loops,
                 .loop_of = allocate_ids(count),
                 .leaving = group_by(&graph->edges, from, count),
                 .arriving = group_by(&graph->edges, to, count),
                 .is_head = allocate(count, sizeof(bool)),
                 .from_inside = allocate(count, sizeof(uint64_t)),
                 .resumed = allocate(count, sizeof(uint64_t)),
                 .repeats = allocate(count, sizeof(uint64_t))};
    for (uint32_t depth = 0; depth < DEEPEST_LOOP && add_level(&nest, depth); depth++) continue;
    groups_free(&nest.leaving);
    groups_free(&nest.arriving);
    free(nest.is_head);
    free(nest.from_inside);
    free(nest.repeats);
    free(nest.resumed);
    return nest.loop_of;
}
