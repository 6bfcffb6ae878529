/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One whole screen. From the top: the total and the filters, the pages' tabs, warnings, the page,
 * the selection's details and source, and the keys that apply. */
#ifndef FLAMEGRIND_VIEWS_BROWSE_FRAME_H
#define FLAMEGRIND_VIEWS_BROWSE_FRAME_H

#include "views/browse/browser.h"

enum { TAB_COUNT = 8 };

/* The pages that the keys 1 to 8 lead to. */
extern const Page *const tabs[TAB_COUNT];

/* The page's place among them, or -1. */
int tab_of(const Page *page);

void draw_frame(Browser *browser);

/* How many of the page's rows are in sight. */
int body_height(Browser *browser);

/* Later buttons lie above earlier ones. */
void add_button(Browser *browser, Strip strip, ButtonKind kind, int value);

#endif
