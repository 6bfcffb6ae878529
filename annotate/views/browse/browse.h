/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --browse, which views/view.h declares: the profile in a terminal, a page at a time. browser.h has
 * the overview. */
#ifndef FLAMEGRIND_VIEWS_BROWSE_BROWSE_H
#define FLAMEGRIND_VIEWS_BROWSE_BROWSE_H

#include "views/view.h"

/* Whether there is a terminal to browse in. Ask before any long work. */
bool can_browse(FILE *out, Error *error);

#endif
