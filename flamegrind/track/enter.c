/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/enter.h"

#include "track/budget.h"
#include "track/counters.h"
#include "track/fold.h"
#include "track/group.h"
#include "track/shorten.h"

static Context *add_child(Tree *tree, Context *from, Site *site, Function *callee, How how,
                          bool muted) {
    if (!budget_allows_contexts()) {
        if (!callee->is_stub || !from->function) return context_past_budget(tree, callee, muted);
        /* A stub is charged to its call site, so it keeps that much of its stack. */
        Context *stand_in = context_past_budget(tree, from->function, muted);
        if (stand_in != from) return context_enter(tree, stand_in, site, callee, how);
    }
    Context *child = context_new(tree, from, callee, site, how);
    child->is_muted = muted;
    return child;
}

static bool toggles_collection(Tree *tree, const Context *from, const Function *callee) {
    if (!(callee->triggers & TOGGLES_COLLECTION)) return false;
    /* Past the budget the callers are unknown, so take a toggled state for the callee's own doing.
     */
    const Context *gap = from->is_shortened ? from->parent : NULL;
    if (gap && gap->parent == tree_root(tree) && gap->is_muted != gap->parent->is_muted)
        return false;
    return !context_holds(from, callee);
}

static Context *derive(Tree *tree, Context *from, Site *site, Function *callee, How how) {
    if (how == HOW_GOING_ON) {
        if (from->function == callee) return from;
        bool was_jumped_to = from->how == HOW_TAIL || from->how == HOW_UNKNOWN;
        if (was_jumped_to && from->parent->function == callee) return from->parent;
        how = HOW_TAIL;
    }
    if (how == HOW_TAIL && from->function && from->function->passes_through) {
        if (from->is_shortened) return context_past_budget(tree, callee, from->is_muted);
        if (from->how != HOW_GOING_ON)
            return context_enter(tree, from->parent, from->site, callee, from->how);
    }
    if (from->function) from->function->has_callees = true;
    if (toggles_collection(tree, from, callee))
        return add_child(tree, from, site, callee, how, !from->is_muted);
    if (from->function && !callee->passes_through && group_find_recursion(from, callee, how))
        return enter_recursion(tree, from, site, callee, how);
    return add_child(tree, from, site, callee, how, from->is_muted);
}

/* With no room left to remember a call from `from`, it counts as one from a stand-in. */
static Context *affordable_caller(Tree *tree, Context *from) {
    if (!from->function || from->function->is_stub || budget_allows_counters()) return from;
    return context_past_budget(tree, from->function, from->is_muted);
}

Context *context_for_counter(Tree *tree, Context *context, uint32_t slot) {
    if (context_memory < context_budget || counter_find(context, slot)) return context;
    return affordable_caller(tree, context);
}

Edge *context_edge(Tree *tree, Context *from, Site *site, Function *callee, How how) {
    Edge *edge = edge_find(tree, from, site, callee, how);
    if (edge) return edge;
    Context *caller = affordable_caller(tree, from);
    if (caller != from && (edge = edge_find(tree, caller, site, callee, how))) return edge;
    return edge_add(tree, caller, site, derive(tree, caller, site, callee, how), how);
}

Context *context_enter(Tree *tree, Context *from, Site *site, Function *callee, How how) {
    if (!site || site->callee != callee || site->how != how || site->function != from->function)
        return context_edge(tree, from, site, callee, how)->to;

    from = context_for_counter(tree, from, site->link_slot);
    uint64_t *link = counter_make(tree, from, site->link_slot);
    if (!*link) *link = (uintptr_t)derive(tree, from, site, callee, how);
    return (Context *)(uintptr_t)*link;
}

Context *context_like(Tree *tree, Context *parent, const Context *model) {
    if (model->how == HOW_GAP) {
        /* A parent that is itself shortened has a gap above it already. */
        if (parent->is_shortened) return parent;
        return gap_under(tree, parent,
                         parent->is_muted ^ model->is_muted ^ model->parent->is_muted);
    }
    if (model->is_shortened) return enter_shortened(tree, parent, model->function);
    return context_enter(tree, parent, model->site, model->function, model->how);
}
