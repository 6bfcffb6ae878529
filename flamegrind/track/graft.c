/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/graft.h"

#include "track/counters.h"
#include "track/enter.h"
#include "track/region_frame.h"

static Context *make_twin(Graft *graft, const Context *context) {
    const Context *parent = context->parent;
    if (context->how != HOW_GOING_ON)
        return context_like(graft->into, graft_context(graft, parent), context);
    return context_in_region(graft->into, graft_context(graft, parent->parent), parent->region,
                             parent->is_muted != parent->parent->is_muted);
}

Context *graft_context(Graft *graft, const Context *context) {
    if (!context->parent) return tree_root(graft->into);
    Context *twin = table_get(&graft->twins, (uintptr_t)context, 0);
    if (!twin) {
        twin = make_twin(graft, context);
        table_put(&graft->twins, (uintptr_t)context, 0, twin);
    }
    return twin;
}

typedef struct Transplant {
    Tree *into;
    Context *twin;
} Transplant;

static void add_counters(void *state, uint32_t first, uint64_t *words, uint32_t count) {
    const Transplant *transplant = state;
    for (uint32_t i = 0; i < count; i++) {
        const Slot *slot = &transplant->twin->function->slots.items[first + i];
        if (!words[i] || slot->kind == SLOT_LINK) continue;
        Context *twin = context_for_counter(transplant->into, transplant->twin, first + i);
        *counter_make(transplant->into, twin, first + i) += words[i];
        if (slot->site)
            context_enter(transplant->into, twin, slot->site, slot->site->callee, slot->site->how);
    }
}

void graft_costs(Graft *graft, const Tree *from) {
    for (size_t i = 0; i < from->contexts.count; i++) {
        Context *context = from->contexts.items[i];
        if (!context->function) continue;
        Transplant transplant = {graft->into, graft_context(graft, context)};
        counters_visit(context, add_counters, &transplant);
    }
    for (size_t i = 0; i < from->edges.count; i++) {
        const Edge *edge = from->edges.items[i];
        if (!edge->count) continue;
        Context *caller = graft_context(graft, edge->from);
        context_edge(graft->into, caller, edge->site, edge->to->function, edge->how)->count +=
            edge->count;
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
