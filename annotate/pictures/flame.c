/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "pictures/flame.h"

#include "compare/changes.h"
#include "pictures/cutoff.h"

/* Each try at a finer tree passes over every stack, which a large profile does not repay. */
enum { REFINEMENT = 8, MOST_STACKS_TO_REFINE = 100000 };

static bool omits_any(const Tree *tree) {
    array_each(node, tree) {
        if (node->omitted) return true;
    }
    return false;
}

/* Lowers shape->least towards `finest` for as long as the tree has room to grow. */
static Tree finest_tree(const Profile *profile, TreeShape *shape, Cost finest, size_t room) {
    for (;;) {
        if (shape->least < finest) shape->least = finest;
        Tree tree = tree_build(profile, *shape);
        if (shape->least == finest || tree.count > room / 3 || !omits_any(&tree) ||
            profile->stacks.count > MOST_STACKS_TO_REFINE)
            return tree;
        array_free(&tree);
        if (shape->lines) array_free(shape->lines);
        shape->least /= REFINEMENT;
    }
}

static void keep_widest(Flame *flame, size_t most) {
    if (flame->boxes.count <= most) return;
    Cutoff cutoff = array_cutoff(&flame->boxes, width, most);
    size_t kept = 0;
    array_each(box, &flame->boxes) {
        if (cutoff_keeps(&cutoff, box->width)) flame->boxes.at[kept++] = *box;
    }
    flame->boxes.count = kept;
    flame->left_out_below = cutoff.size + 1;
}

Flame flame_build(const Report *report, FlameShape shape) {
    Flame flame = {0};
    TreeShape wanted = {.inverted = shape.inverted,
                        .least = report->profile->selected.total / shape.most_boxes,
                        .lines = shape.with_lines ? &flame.lines : NULL};
    Cost finest = report_least(report, shape.least_percent);
    Tree tree = finest_tree(report->profile, &wanted, finest, shape.most_boxes);
    if (omits_any(&tree)) flame.left_out_below = wanted.least;
    array_each(node, &tree) {
        array_push(&flame.boxes, (FlameBox){.shown = {report, node->function, node->inlined},
                                            .depth = node->depth,
                                            .width = node->inclusive,
                                            .self = node->self,
                                            .first_line = node->first_line,
                                            .line_count = node->line_count});
    }
    array_free(&tree);
    keep_widest(&flame, shape.most_boxes);
    return flame;
}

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

Flame flame_compare(const Comparison *comparison, FlameShape shape) {
    TreeChanges tree = tree_changes(comparison, shape.inverted);
    Cost *widths = allocate(tree.count, sizeof *widths);
    for (size_t i = tree.count; i--;) {
        widths[i] += larger_self(&tree.at[i]);
        if (i) widths[tree.at[i].parent] += widths[i];
    }
    Flame flame = {.compared = true,
                   .left_out_below = report_least(comparison->side[AFTER], shape.least_percent)};
    Ids kept = {0};
    for (Id i = 0; i < tree.count; i++)
        if (i == 0 || (widths[i] && widths[i] >= flame.left_out_below)) array_push(&kept, i);
    array_sort(&kept, wider_first, widths);

    Id *places = depth_first_places(&tree, &kept);
    array_reserve(&flame.boxes, kept.count);
    flame.boxes.count = kept.count;
    array_each(id, &kept) {
        const NodeChange *node = &tree.at[*id];
        flame.boxes.at[places[*id]] =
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
    array_free(&tree);
    keep_widest(&flame, shape.most_boxes);
    return flame;
}

void flame_free(Flame *flame) {
    array_free(&flame->boxes);
    array_free(&flame->lines);
}

const char *flame_paint(const Flame *flame, const FlameBox *box) {
    return flame->compared ? change_paint(box->before, box->after) : shown_paint(box->shown);
}

char *flame_note(const Flame *flame) {
    const FlameBox *root = &flame->boxes.at[0];
    Cost left_out = root->width;
    array_each(box, &flame->boxes) left_out -= box->self;
    if (!flame->left_out_below || !left_out) return copy_string("");
    const Report *report = root->shown.report;
    return format_string("Frames under %s %s are left out. The frames above them still count their "
                         "cost, %s of the total.",
                         report_cost(report, flame->left_out_below).text,
                         event_noun(selected_event(report->profile)),
                         percentage(left_out, root->width).text);
}
