/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/graphics/flame.h"

#include "analyse/cutoff.h"

/* A cost that no omitted node reaches, or 0 where none was omitted. */
static Cost omitted_below(const Tree *tree, TreeShape shape) {
    Cost smallest = tree->at[0].inclusive;
    bool omits = false;
    array_each(node, tree) {
        omits |= node->omitted > 0;
        if (node->inclusive < smallest) smallest = node->inclusive;
    }
    return !omits ? 0 : tree->count < shape.most ? shape.least : smallest + 1;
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
                        .least = report_least(report, shape.least_percent),
                        .most = shape.most_boxes,
                        .lines = shape.with_lines ? &flame.lines : NULL};
    Tree tree = tree_build(report->selection, wanted);
    flame.left_out_below = omitted_below(&tree, wanted);
    array_each(node, &tree) {
        array_push(&flame.boxes, (FlameBox){.shown = {report, node->function, node->inlined},
                                            .depth = node->depth,
                                            .width = node->inclusive,
                                            .self = node->self,
                                            .first_line = node->first_line,
                                            .line_count = node->line_count});
    }
    array_free(&tree);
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
