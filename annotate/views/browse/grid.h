/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Draws the page's rows as a table, laid out like those of the text views. Only the rows in sight
 * are put into words. */
#ifndef FLAMEGRIND_VIEWS_BROWSE_GRID_H
#define FLAMEGRIND_VIEWS_BROWSE_GRID_H

#include "views/browse/browser.h"

/* The columns' titles go in the row above the area. Scrolls to keep the cursor in sight. */
void draw_grid(Browser *browser, Area area);

bool can_sort_by(const Field *field);

/* A column's title, or NULL. */
const char *field_title(Browser *browser, const Field *field);

#endif
