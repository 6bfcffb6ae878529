/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which context a call or a jump leads to. docs/stacks.md gives the rules. */
#ifndef FLAMEGRIND_ENTER_H
#define FLAMEGRIND_ENTER_H

#include "track/edge.h"

/* The context that `from` reaches by entering `callee` at `site`, which may be NULL. It counts no
 * call. With HOW_GOING_ON, control jumped into the middle of `callee`, which may be no call at all.
 * The answer changes only when a call ends its probation: see allowance.h. */
Context *context_enter(Tree *tree, Context *from, Site *site, Function *callee, How how);

/* The same for a site that is bound to its callee, and whose blocks have counted `calls` more. */
Context *context_link(Tree *tree, Context *from, Site *site, uint64_t calls);

/* The same, as an edge, which counts `calls` more. Past the budget, its `from` may be a stand-in.
 */
Edge *context_edge(Tree *tree, Context *from, Site *site, Function *callee, How how,
                   uint64_t calls);

/* The context under `parent` that matches `model`, which hangs elsewhere and is no region. */
Context *context_like(Tree *tree, Context *parent, const Context *model);

/* Where to count one of `context`'s slots: there, unless the budget has no room for its leaf. */
Context *context_for_counter(Tree *tree, Context *context, uint32_t slot);

/* Whether going from `from` to `to` by `how` was no call: a jump within a function, or back from a
 * piece that was split off it. */
static inline bool is_mere_jump(const Context *from, const Context *to, How how) {
    return how == HOW_GOING_ON && (to->function == from->function || to == from->parent);
}

#endif
