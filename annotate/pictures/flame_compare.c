/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The flame graph of a comparison. */
#include "pictures/flame.h"

static Cost larger_self(const NodeChange *node) {
    return node->self[node->self[AFTER] > node->self[BEFORE] ? AFTER : BEFORE];
}

static int wider_first(const void *left, const void *right, void *widths) {
    Id a = *(const Id *)left, b = *(const Id *)right;
    int order = ORDER(((Cost *)widths)[b], ((Cost *)widths)[a]);
    return order ? order : ORDER(a, b);
}

/* Gives each of `kept` its place in depth-first order. They come widest first, and so each after
 * its parent. */
static Id *depth_first_places(const TreeChanges *tree, const Ids *kept) {
    Id *size = allocate(tree->count, sizeof *size), *place = allocate(tree->count, sizeof *place);
    for (size_t i = kept->count; i-- > 1;)
        size[tree->at[kept->at[i]].parent] += size[kept->at[i]] + 1;
    Id *taken = allocate(tree->count, sizeof *taken);
    for (size_t i = 1; i < kept->count; i++) {
        Id node = kept->at[i], parent = tree->at[node].parent;
        place[node] = place[parent] + 1 + taken[parent];
        taken[parent] += size[node] + 1;
    }
    free(size);
    free(taken);
    return place;
}

static void add_top_down(Flame *flame, const Comparison *comparison, const TreeChanges *tree) {
    Cost *widths = allocate(tree->count, sizeof *widths);
    for (size_t i = tree->count; i--;) {
        widths[i] += larger_self(&tree->at[i]);
        if (i) widths[tree->at[i].parent] += widths[i];
    }
    Ids kept = {0};
    for (Id i = 0; i < tree->count; i++)
        if (i == 0 || (widths[i] && widths[i] >= flame->left_out_below)) array_push(&kept, i);
    array_sort(&kept, wider_first, widths);

    Id *places = depth_first_places(tree, &kept);
    array_reserve(&flame->boxes, kept.count);
    flame->boxes.count = kept.count;
    array_each(id, &kept) {
        const NodeChange *node = &tree->at[*id];
        flame->boxes.at[places[*id]] =
            (FlameBox){.shown = routine_shown(comparison, node->routine, node->inlined),
                       .depth = node->depth,
                       .width = widths[*id],
                       .self = larger_self(node),
                       .before = node->inclusive[BEFORE],
                       .after = node->inclusive[AFTER]};
    }
    free(places);
    free(widths);
    array_free(&kept);
}

/* A whole inverted tree has a node for every frame of every stack. So stacks climb towards the root
 * in groups, one for each box, and a group that is too narrow stops. */

typedef struct {
    Id leaf, next; /* nodes: where the stack ends, and the next frame upwards, or the root */
} Climber;

typedef struct {
    FlameBox box;
    size_t first, count; /* among the climbers */
} Group;

typedef struct {
    const Comparison *comparison;
    const NodeChange *nodes;
    ARRAY(Climber) climbers;
    Climber *spare;
    ARRAY(Group) waiting, parts;
    Id *part_of_routine;
} Inverter;

static Group *part_for(Inverter *inverter, const NodeChange *frame) {
    Id *part = &inverter->part_of_routine[frame->routine];
    if (*part >= inverter->parts.count) {
        *part = inverter->parts.count;
        array_push(&inverter->parts,
                   (Group){.box.shown = routine_shown(inverter->comparison, frame->routine, true)});
    }
    return &inverter->parts.at[*part];
}

static void count_stack(FlameBox *box, const NodeChange *leaf) {
    box->width += larger_self(leaf);
    box->before += leaf->self[BEFORE];
    box->after += leaf->self[AFTER];
}

/* Splits a group into `parts`, by the next frame of each stack. */
static void split_group(Inverter *inverter, Group *group) {
    Climber *climbers = inverter->climbers.at + group->first;
    size_t count = 0, first = group->first;
    inverter->parts.count = 0;
    for (size_t i = 0; i < group->count; i++) {
        const NodeChange *leaf = &inverter->nodes[climbers[i].leaf];
        const NodeChange *frame = &inverter->nodes[climbers[i].next];
        if (frame->parent == NONE) {
            group->box.self += larger_self(leaf);
            continue;
        }
        Group *part = part_for(inverter, frame);
        count_stack(&part->box, leaf);
        part->box.shown.inlined &= frame->inlined;
        part->count++;
        inverter->spare[count++] = climbers[i];
    }
    array_each(part, &inverter->parts) part->first = first += part->count;
    for (size_t i = 0; i < count; i++) {
        const NodeChange *frame = &inverter->nodes[inverter->spare[i].next];
        inverter->climbers.at[--part_for(inverter, frame)->first] =
            (Climber){inverter->spare[i].leaf, frame->parent};
    }
    for (size_t i = 0; i < count; i++)
        inverter->part_of_routine[inverter->nodes[inverter->spare[i].next].routine] = NONE;
}

static int narrower_first(const void *left, const void *right, void *unused) {
    (void)unused;
    const Group *a = left, *b = right;
    return a->box.width != b->box.width ? ORDER(a->box.width, b->box.width)
                                        : ORDER(b->first, a->first);
}

static void add_inverted(Flame *flame, const Comparison *comparison, const TreeChanges *tree,
                         size_t most_boxes) {
    Inverter inverter = {comparison, tree->at, .spare = allocate(tree->count, sizeof(Climber)),
                         .part_of_routine = allocate_ids(comparison->routines.count)};
    Group all = {.box.shown = routine_shown(comparison, NONE, false)};
    array_reserve(&inverter.climbers, tree->count);
    for (Id id = 0; id < tree->count; id++) {
        count_stack(&all.box, &tree->at[id]);
        if (larger_self(&tree->at[id])) inverter.climbers.at[all.count++] = (Climber){id, id};
    }
    if (flame->left_out_below < all.box.width / most_boxes)
        flame->left_out_below = all.box.width / most_boxes;
    array_push(&inverter.waiting, all);
    while (inverter.waiting.count) {
        Group group = inverter.waiting.at[--inverter.waiting.count];
        split_group(&inverter, &group);
        array_push(&flame->boxes, group.box);
        array_sort(&inverter.parts, narrower_first, NULL);
        array_each(part, &inverter.parts) {
            part->box.depth = group.box.depth + 1;
            if (part->box.width >= flame->left_out_below) array_push(&inverter.waiting, *part);
        }
    }
    array_free(&inverter.climbers);
    array_free(&inverter.waiting);
    array_free(&inverter.parts);
    free(inverter.spare);
    free(inverter.part_of_routine);
}

Flame flame_compare(const Comparison *comparison, const TreeChanges *tree, FlameShape shape) {
    Flame flame = {.compared = true,
                   .left_out_below = report_least(comparison->side[AFTER], shape.least_percent)};
    if (shape.inverted)
        add_inverted(&flame, comparison, tree, shape.most_boxes);
    else
        add_top_down(&flame, comparison, tree);
    flame_keep_widest(&flame, shape.most_boxes);
    return flame;
}
