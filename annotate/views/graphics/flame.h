/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The boxes of a flame graph, few enough to draw: of one profile, or of two compared. */
#ifndef FLAMEGRIND_VIEWS_GRAPHICS_FLAME_H
#define FLAMEGRIND_VIEWS_GRAPHICS_FLAME_H

#include "analyse/tree.h"
#include "compare/changes.h"
#include "views/graphics/look.h"

typedef struct {
    Shown shown;
    uint32_t depth;
    Cost width, self;   /* what `self` and the children leave of `width` was left out */
    Cost before, after; /* inclusive, in a comparison */
    Id first_line, line_count;
} FlameBox;

typedef struct {
    ARRAY(FlameBox) boxes; /* depth first, the widest sibling first; box 0 is the root */
    TreeLines lines;
    bool compared;
    Cost left_out_below; /* every box that was left out is narrower; 0 where none was */
} Flame;

typedef struct {
    bool inverted, with_lines;
    size_t most_boxes;
    double least_percent; /* unless --threshold says otherwise */
} FlameShape;

Flame flame_build(const Report *report, FlameShape shape);

/* `tree` is the comparison's top-down one, whatever the shape. Each stack is as wide as the larger
 * of before and after, so removed code stays visible. */
Flame flame_compare(const Comparison *comparison, const TreeChanges *tree, FlameShape shape);

void flame_keep_widest(Flame *flame, size_t most);
void flame_free(Flame *flame);

const char *flame_paint(const Flame *flame, const FlameBox *box);

/* A sentence on what was left out, or an empty string. The caller frees it. */
char *flame_note(const Flame *flame);

#endif
