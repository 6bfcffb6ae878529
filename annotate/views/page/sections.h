/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The parts of a page's data. Each adds fields to the object at hand. `share` scales a part's size
 * limit. */
#ifndef FLAMEGRIND_VIEWS_PAGE_SECTIONS_H
#define FLAMEGRIND_VIEWS_PAGE_SECTIONS_H

#include "views/graphics/flame.h"
#include "views/page/index.h"

FlameShape page_flame_shape(bool inverted, double share);

/* Frees the flame. */
void page_take_flame(Page *page, const char *key, Flame flame);

/* What the selectors offer, and the scopes that they choose among. */
void page_put_scopes(Page *page);
void page_put_compared_scope(Page *page, const Comparison *comparison);

/* Lines, loops, functions, and what a function's own view needs. */
void page_put_tables(Page *page, const Report *report, double share);
void page_put_change_tables(Page *page, const Comparison *comparison);

void page_put_timeline(Page *page);

#endif
