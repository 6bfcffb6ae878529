/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Searching the page that is shown, closed rows included, for text in any case. */
#ifndef FLAMEGRIND_VIEWS_BROWSE_SEARCH_H
#define FLAMEGRIND_VIEWS_BROWSE_SEARCH_H

#include "views/browse/browser.h"

/* Reads a query, and selects its first match while it is typed. Esc goes back to where it began. */
void search_prompt(Browser *browser);

/* Selects the next match, or with a `step` of -1 the previous one. It wraps around. */
void search_again(Browser *browser, int step);

#endif
