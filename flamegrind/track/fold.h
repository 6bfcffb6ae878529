/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Recursion and chains of tail calls fold onto existing contexts, so that their number does not
 * follow the length of the run. */
#ifndef FLAMEGRIND_FOLD_H
#define FLAMEGRIND_FOLD_H

#include "track/context.h"

/* The context for a call that group_find_recursion has found to recur. */
Context *enter_recursion(Tree *tree, Context *from, Site *site, Function *callee, How how);

#endif
