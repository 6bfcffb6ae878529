/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/graphics/flame.h"

#include "analyse/cutoff.h"

/* Each try at a finer tree passes over every stack, which a large profile does not repay. */
enum { REFINEMENT = 8, MOST_STACKS_TO_REFINE = 100000 };

static bool omits_any(const Tree *tree) {
    array_each(node, tree) {
        if (node->omitted) return true;
    }
    return false;
}

/* Lowers shape->least towards `finest` for as long as the tree has room to grow. */
static Tree finest_tree(const Selection *selection, TreeShape *shape, Cost finest, size_t room) {
    for (;;) {
        if (shape->least < finest) shape->least = finest;
        Tree tree = tree_build(selection, *shape);
        if (shape->least == finest || tree.count > room / 3 || !omits_any(&tree) ||
            selection->profile->stacks.count > MOST_STACKS_TO_REFINE)
            return tree;
        array_free(&tree);
        if (shape->lines) array_free(shape->lines);
        shape->least /= REFINEMENT;
    }
}

void flame_keep_widest(Flame *flame, size_t most) {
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
                        .least = report->selection->total / shape.most_boxes,
                        .lines = shape.with_lines ? &flame.lines : NULL};
    Cost finest = report_least(report, shape.least_percent);
    Tree tree = finest_tree(report->selection, &wanted, finest, shape.most_boxes);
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
    flame_keep_widest(&flame, shape.most_boxes);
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
                         report->selection->event->noun, percentage(left_out, root->width).text);
}
