/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A whole inverted tree has a node for every frame of every stack, which is far too many. So stacks
 * climb towards the root in groups, one for each node, and the heaviest group climbs next. */
#include "analyse/frontier.h"
#include "compare/changes.h"

/* Each is the top-down node at which a stack ends. */
typedef struct {
    Id frame; /* the top-down node that it has climbed to */
    Id next;  /* in its group */
} Climber;

typedef struct {
    NodeChange node;
    Id first; /* climber */
} Group;

typedef struct {
    const NodeChange *top_down;
    StackWeight *weigh;
    Climber *climbers;
    ARRAY(Group) groups;
    Frontier unsplit;
    Id *group_of; /* per match, while one group is split */
} Inverter;

static void join(Inverter *inverter, Id group_id, Id climber) {
    Group *group = &inverter->groups.at[group_id];
    const NodeChange *stack = &inverter->top_down[climber];
    for (Side side = BEFORE; side < SIDES; side++) group->node.inclusive[side] += stack->self[side];
    group->node.weight += inverter->weigh(stack);
    inverter->climbers[climber].next = group->first;
    group->first = climber;
}

static void climb(Inverter *inverter, Id from, Id climber) {
    const NodeChange *frame = &inverter->top_down[inverter->climbers[climber].frame];
    NodeChange *node = &inverter->groups.at[from].node;
    if (frame->parent == NONE) {
        for (Side side = BEFORE; side < SIDES; side++)
            node->self[side] += inverter->top_down[climber].self[side];
        return;
    }
    Id *group = &inverter->group_of[frame->match];
    if (*group == NONE) {
        Group fresh = {{frame->match, from, node->depth + 1, .inlined = true}, NONE};
        *group = (Id)inverter->groups.count;
        array_push(&inverter->groups, fresh);
    }
    inverter->groups.at[*group].node.inlined &= frame->inlined;
    inverter->climbers[climber].frame = frame->parent;
    join(inverter, *group, climber);
}

/* `node` is the group's place in the inverted tree. */
static void split(Inverter *inverter, Id group, Id node, Cost least) {
    size_t kept = inverter->groups.count;
    for (Id climber = inverter->groups.at[group].first, next; climber != NONE; climber = next) {
        next = inverter->climbers[climber].next;
        climb(inverter, group, climber);
    }
    for (size_t i = kept; i < inverter->groups.count; i++) {
        Group part = inverter->groups.at[i];
        inverter->group_of[part.node.match] = NONE;
        if (part.node.weight < least) continue;
        part.node.parent = node;
        frontier_add(&inverter->unsplit, part.node.weight, kept);
        inverter->groups.at[kept++] = part;
    }
    inverter->groups.count = kept;
}

TreeChanges inverted_changes(const Comparison *comparison, const TreeChanges *top_down,
                             StackWeight *weigh, Cost least, size_t most) {
    Inverter inverter = {top_down->at, weigh, allocate(top_down->count, sizeof(Climber)),
                         .group_of = allocate_ids(comparison->matches.count)};
    array_push(&inverter.groups, (Group){{.match = NONE, .parent = NONE}, NONE});
    for (Id id = 0; id < top_down->count; id++) {
        inverter.climbers[id].frame = id;
        if (top_down->at[id].self[BEFORE] || top_down->at[id].self[AFTER]) join(&inverter, 0, id);
    }
    TreeChanges inverted = {0};
    frontier_add(&inverter.unsplit, 0, 0);
    while (inverter.unsplit.count && inverted.count < most) {
        Id group = frontier_take(&inverter.unsplit);
        split(&inverter, group, inverted.count, least);
        array_push(&inverted, inverter.groups.at[group].node);
    }
    free(inverter.climbers);
    free(inverter.group_of);
    array_free(&inverter.groups);
    array_free(&inverter.unsplit);
    return inverted;
}
