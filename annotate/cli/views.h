/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds a view among the rows of views/list.h. */
#ifndef FLAMEGRIND_CLI_VIEWS_H
#define FLAMEGRIND_CLI_VIEWS_H

#include "views/view.h"

/* The summary is first. A row with no name ends the table. */
extern const View views[];

/* Each gives NULL where there is none. */
const View *view_named(const char *name);
const View *view_for_path(const char *path);

/* Those that compare and have all of `flags`: "the summary, --lines or --tree". The caller frees
 * it. */
char *comparing_views(unsigned flags, const char *conjunction);

#endif
