/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/graft.h"

#include "track/counters.h"
#include "track/enter.h"
#include "track/mishaps.h"
#include "track/region_frame.h"

static Context *twin_of(const Graft *graft, const Context *context) {
    return context->parent ? table_get(&graft->twins, (uintptr_t)context, 0)
                           : tree_root(graft->into);
}

Context *graft_context(Graft *graft, const Context *context) {
    static LIST(const Context *) missing;
    Context *twin;
    for (; !(twin = twin_of(graft, context)); context = context_outside(context))
        *LIST_ADD(missing) = context;
    while (missing.count) {
        const Context *model = missing.items[--missing.count], *parent = model->parent;
        if (model->how == HOW_GOING_ON)
            twin = context_in_region(graft->into, twin, parent->region,
                                     parent->is_muted != parent->parent->is_muted);
        else
            twin = context_like(graft->into, twin, model);
        table_put(&graft->twins, (uintptr_t)model, 0, twin);
    }
    return twin;
}

static void add_counters(Tree *into, Context *twin, Context *context) {
    static UsedSlots used;
    counters_list(context, &used);
    for (const UsedSlot *it = used.items; it < used.items + used.count; it++) {
        const Slot *slot = &context->function->slots.items[it->slot];
        if (slot->kind == SLOT_LINK) continue;
        Context *counting = context_for_counter(into, twin, it->slot);
        *counter_make(into, counting, it->slot) += *it->word;
        if (slot->site) context_link(into, counting, slot->site, *it->word);
    }
    EACH_MISHAP(word, context) {
        Mishap mishap = mishap_in(*word);
        if (mishap.count) mishaps_add(into, twin, mishap.offset, mishap.price, mishap.count);
    }
}

void graft_costs(Graft *graft, const Tree *from) {
    graft->into->has_grafted_costs = true;
    for (size_t i = 0; i < from->contexts.count; i++) {
        Context *context = from->contexts.items[i];
        if (context->function) add_counters(graft->into, graft_context(graft, context), context);
    }
    for (size_t i = 0; i < from->edges.count; i++) {
        const Edge *edge = from->edges.items[i];
        if (!edge->count || edge->is_diversion) continue;
        Context *caller = graft_context(graft, edge->from);
        context_edge(graft->into, caller, edge->site, edge->to->function, edge->how, edge->count);
    }
    for (size_t i = 0; i < from->charges.count; i++) {
        const Charge *charge = from->charges.items[i];
        context_charge(graft->into, graft_context(graft, charge->context), charge->site,
                       charge->event, charge->amount);
    }
}

void graft_end(Graft *graft) {
    table_release(&graft->twins);
}
