/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Groups of functions that are known to reach each other. They only ever grow, and all threads
 * share them. */
#ifndef FLAMEGRIND_GROUP_H
#define FLAMEGRIND_GROUP_H

#include "track/context.h"

static inline Function *group_leader(Function *function) {
    while (function->group != function) function = function->group = function->group->group;
    return function;
}

static inline bool group_is_large(const Function *leader) {
    return leader->group_size > 64;
}

/* Whether entering `callee` from `from` recurs, as its group is on the stack already. If so, every
 * function since then joins that group. */
bool group_find_recursion(Context *from, Function *callee, How how);

#endif
