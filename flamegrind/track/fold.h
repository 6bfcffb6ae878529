/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which context a call leads to. Recursion and chains of tail calls fold onto existing contexts, so
 * their number does not follow the length of the run. docs/stacks.md gives the rules. */
#ifndef FLAMEGRIND_FOLD_H
#define FLAMEGRIND_FOLD_H

#include "track/context.h"

/* The context that `from` reaches by entering `callee` at `site`, which may be NULL. The same
 * question always gets the same answer. With HOW_GOING_ON, control jumped into the middle of
 * `callee`, which may be no call at all. */
Context *context_enter(Tree *tree, Context *from, Site *site, Function *callee, How how);

/* The same, as the edge that counts such calls. Past the budget, its `from` may be a stand-in. */
Edge *context_edge(Tree *tree, Context *from, Site *site, Function *callee, How how);

/* `from`'s function, going on inside a region. A region that flips turns collection on or off. */
Context *context_in_region(Tree *tree, Context *from, struct Region *region, bool flips);

/* The context under `parent` that matches `model`, which hangs elsewhere and is no region. */
Context *context_like(Tree *tree, Context *parent, const Context *model);

/* The context that stands in for all that the budget has no room for. */
Context *context_past_budget(Tree *tree, Function *function, bool muted);
/* The same if it exists already, else NULL. */
Context *context_find_past_budget(Tree *tree, const Function *function, bool muted);

/* Where to count one of `context`'s slots: there, unless the budget has no room for its page. */
Context *context_for_counter(Tree *tree, Context *context, uint32_t slot);

bool context_holds(const Context *context, const Function *function);

/* Whether going from `from` to `to` by `how` was no call: a jump within a function, or back from a
 * piece that was split off it. */
static inline bool is_mere_jump(const Context *from, const Context *to, How how) {
    return how == HOW_GOING_ON && (to->function == from->function || to == from->parent);
}

#endif
