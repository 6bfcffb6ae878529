/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The flame graph of a comparison. */
#include "views/graphics/flame.h"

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

static void add_boxes(Flame *flame, const Comparison *comparison, const TreeChanges *tree,
                      Cost *widths) {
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
            (FlameBox){.shown = match_shown(comparison, node->match, node->inlined),
                       .depth = node->depth,
                       .width = widths[*id],
                       .self = larger_self(node),
                       .before = node->inclusive[BEFORE],
                       .after = node->inclusive[AFTER]};
    }
    free(places);
    array_free(&kept);
}

static void add_top_down(Flame *flame, const Comparison *comparison, const TreeChanges *tree) {
    Cost *widths = allocate(tree->count, sizeof *widths);
    for (size_t i = tree->count; i--;) {
        widths[i] += larger_self(&tree->at[i]);
        if (i) widths[tree->at[i].parent] += widths[i];
    }
    add_boxes(flame, comparison, tree, widths);
    free(widths);
}

static void add_inverted(Flame *flame, const Comparison *comparison, const TreeChanges *top_down,
                         size_t most_boxes) {
    /* With one node more than there is room for, flame_keep_widest() sees the cut and notes it. */
    TreeChanges tree =
        inverted_changes(comparison, top_down, larger_self, flame->left_out_below, most_boxes + 1);
    Cost *widths = allocate(tree.count, sizeof *widths);
    for (size_t i = 0; i < tree.count; i++) widths[i] = tree.at[i].weight;
    add_boxes(flame, comparison, &tree, widths);
    free(widths);
    array_free(&tree);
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
