/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/enter.h"

#include "track/ancestry.h"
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

static bool toggles_collection(Tree *tree, Context *from, const Function *callee) {
    if ((callee->triggers & STARTS_COLLECTION) && from->is_muted) return true;
    if (!(callee->triggers & TOGGLES_COLLECTION)) return false;
    /* Past the budget the callers are unknown, so take a toggled state for the callee's own doing.
     */
    const Context *gap = from->is_shortened ? from->parent : NULL;
    if (gap && gap->parent == tree_root(tree) && gap->is_muted != gap->parent->is_muted)
        return false;
    return !ancestry_has(from, callee);
}

static Outcome follow(Tree *tree, Call call, uint64_t calls);

static Outcome derive(Tree *tree, Call call) {
    Context *from = call.from;
    Function *callee = call.callee;
    if (call.how == HOW_GOING_ON) {
        if (from->function == callee) return (Outcome){from, 0};
        bool was_jumped_to = from->how == HOW_TAIL || from->how == HOW_UNKNOWN;
        if (was_jumped_to && from->parent->function == callee) return (Outcome){from->parent, 0};
        call.how = HOW_TAIL;
    }
    if (call.how == HOW_TAIL && from->function && from->function->passes_through) {
        if (from->is_shortened)
            return (Outcome){context_past_budget(tree, callee, from->is_muted), 0};
        if (from->how != HOW_GOING_ON)
            return follow(tree, (Call){from->parent, from->site, callee, from->how, call.heat}, 0);
    }
    if (from->function) from->function->has_callees = true;
    bool toggles = toggles_collection(tree, from, callee);
    if (!toggles && from->function && !callee->passes_through &&
        group_find_recursion(from, callee, call.how))
        return enter_recursion(tree, call);
    return (Outcome){add_child(tree, from, call.site, callee, call.how, from->is_muted != toggles),
                     0};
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

/* Adds to the heat of an edge that is on probation. Returns whether it is due for review. */
static bool warm(Edge *edge, Call *call, uint64_t calls) {
    uint64_t heat = edge->heat + calls < call->heat ? call->heat : edge->heat + calls;
    call->heat = edge->heat = heat < UINT16_MAX ? (uint16_t)heat : UINT16_MAX;
    return edge->heat >= edge->review_at;
}

static Edge *record(Tree *tree, Edge *known, Call call, Outcome outcome, bool is_diversion) {
    Edge *edge = known;
    if (!known || known->to != outcome.to)
        edge = edge_add(tree, call.from, call.site, outcome.to, call.how, is_diversion);
    edge->heat = (uint16_t)call.heat;
    edge->review_at = (uint16_t)outcome.review_at;
    return edge;
}

static Call heated(Call call, uint64_t calls) {
    if (calls > call.heat) call.heat = calls < UINT16_MAX ? (uint32_t)calls : UINT16_MAX;
    return call;
}

static Edge *follow_edge(Tree *tree, Call call, uint64_t calls) {
    Edge *edge = edge_find(tree, call.from, call.site, call.callee, call.how, false);
    Context *caller = edge ? call.from : affordable_caller(tree, call.from);
    if (caller != call.from)
        edge = edge_find(tree, call.from = caller, call.site, call.callee, call.how, false);
    call = heated(call, calls);
    if (!edge || (edge->review_at && warm(edge, &call, calls)))
        edge = record(tree, edge, call, derive(tree, call), false);
    edge->count += calls;
    return edge;
}

static Outcome follow_link(Tree *tree, Call call, uint64_t calls) {
    Context *from = call.from = context_for_counter(tree, call.from, call.site->link_slot);
    uint64_t *link = counter_make(tree, from, call.site->link_slot);
    if (*link) return (Outcome){(Context *)(uintptr_t)*link, 0};

    Edge *edge =
        from->has_diversions ? edge_find(tree, from, call.site, call.callee, call.how, true) : NULL;
    call = heated(call, calls);
    if (!edge || warm(edge, &call, calls)) {
        Outcome outcome = derive(tree, call);
        if (!outcome.review_at) {
            *link = (uintptr_t)outcome.to;
            return outcome;
        }
        from->has_diversions = true;
        edge = record(tree, edge, call, outcome, true);
    }
    edge->count += calls;
    return (Outcome){edge->to, edge->review_at};
}

static Outcome follow(Tree *tree, Call call, uint64_t calls) {
    const Site *site = call.site;
    if (site && site->callee == call.callee && site->how == call.how &&
        site->function == call.from->function)
        return follow_link(tree, call, calls);
    const Edge *edge = follow_edge(tree, call, 0);
    return (Outcome){edge->to, edge->review_at};
}

Edge *context_edge(Tree *tree, Context *from, Site *site, Function *callee, How how,
                   uint64_t calls) {
    return follow_edge(tree, (Call){from, site, callee, how, 0}, calls);
}

Context *context_link(Tree *tree, Context *from, Site *site, uint64_t calls) {
    return follow(tree, (Call){from, site, site->callee, site->how, 0}, calls).to;
}

Context *context_enter(Tree *tree, Context *from, Site *site, Function *callee, How how) {
    return follow(tree, (Call){from, site, callee, how, 0}, 0).to;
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
