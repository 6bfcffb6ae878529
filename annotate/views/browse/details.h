/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The pane below a page, on what is selected: its whole name and place, its exact cost and where
 * that goes, and the source around it. */
#ifndef FLAMEGRIND_VIEWS_BROWSE_DETAILS_H
#define FLAMEGRIND_VIEWS_BROWSE_DETAILS_H

#include "views/browse/browser.h"

/* It shows as many of those as the area has room for. */
void draw_details(Browser *browser, Area area);

#endif
