/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/group.h"

#include "track/ancestry.h"

static void join_groups(Function *one, Function *other) {
    one = group_leader(one);
    other = group_leader(other);
    if (!one->group_size) one->group_size = 1;
    if (!other->group_size) other->group_size = 1;
    if (one == other) return;
    Function *larger = one->group_size >= other->group_size ? one : other;
    Function *smaller = larger == one ? other : one;
    smaller->group = larger;
    larger->group_size += smaller->group_size;
    larger->group_marks += smaller->group_marks;
}

bool group_find_recursion(Context *from, Function *callee, How how) {
    if (!callee->has_callees) return false;
    Function *group = group_leader(callee);
    if (!ancestry_has_group(from, group)) return false;
    Context *earlier = from;
    for (; !earlier->function || group_leader(earlier->function) != group;
         earlier = earlier->parent)
        /* A handler that calls what it interrupted does not recur. */
        if (context_is_fence(earlier) || (earlier->how == HOW_SIGNAL && how != HOW_SIGNAL))
            return false;
    join_groups(callee, callee);
    for (; from != earlier; from = from->parent)
        if (from->function) join_groups(callee, from->function);
    return true;
}
