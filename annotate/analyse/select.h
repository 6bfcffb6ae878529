/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Chooses what the analyses see. Every view gets every filter through this one step. */
#ifndef FLAMEGRIND_ANALYSE_SELECT_H
#define FLAMEGRIND_ANALYSE_SELECT_H

#include "model/model.h"

typedef struct {
    const char *event;      /* NULL for the usual one */
    Strings focus;          /* keep only what ran with one of these functions on the stack */
    Strings hide;           /* drop these frames; their cost goes to their callers */
    Strings mine, not_mine; /* globs on source paths */
    uint64_t thread;        /* a thread's number, or 0 for all */
    bool split_threads;     /* show each thread as a root frame */
} Filters;

/* Sets profile->selected and the `mine` and `hidden` flags. It may be called again with other
 * filters. A filter that matches nothing fails, naming what would match. */
void select_costs(Profile *profile, const Filters *filters);

#endif
