/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Carrying contexts and their costs over into another tree. */
#ifndef FLAMEGRIND_GRAFT_H
#define FLAMEGRIND_GRAFT_H

#include "track/context.h"

/* Start with `into` set and the rest zeroed; finish with graft_end. */
typedef struct Graft {
    Tree *into;
    Table twins;
} Graft;

/* The context with the same stack in the other tree. */
Context *graft_context(Graft *graft, const Context *context);
/* Adds all of a tree's counts to their twins. */
void graft_costs(Graft *graft, const Tree *from);
void graft_end(Graft *graft);

#endif
