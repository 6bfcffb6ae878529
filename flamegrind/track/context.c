/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/context.h"

#include "track/budget.h"
#include "track/counters.h"
#include "track/edge.h"

static void account(Tree *tree) {
    size_t bytes = tree->arena.size + LIST_BYTES(tree->contexts) + LIST_BYTES(tree->edges) +
                   table_bytes(&tree->edge_table) + table_bytes(&tree->charge_table) +
                   table_bytes(&tree->states);
    context_memory += bytes - tree->bytes;
    tree->bytes = bytes;
}

void *tree_take(Tree *tree, size_t size) {
    size_t before = tree->arena.size;
    void *memory = arena_take(&tree->arena, size);
    if (tree->arena.size != before) account(tree);
    return memory;
}

Context *context_new(Tree *tree, Context *parent, Function *function, Site *site, How how) {
    size_t slots = function ? function->inline_slots : 0;
    Context *context = tree_take(tree, sizeof *context + slots * sizeof *context->slots);
    context->parent = parent;
    context->function = function;
    context->site = site;
    context->index = (uint32_t)tree->contexts.count;
    context->how = (uint8_t)how;
    context->is_muted = parent && parent->is_muted;
    *LIST_ADD(tree->contexts) = context;
    return context;
}

Tree *tree_new(bool muted) {
    Tree *tree = host_allocate(sizeof *tree);
    context_new(tree, NULL, NULL, NULL, HOW_ROOT)->is_muted = muted;
    return tree;
}

void tree_release(Tree *tree) {
    for (size_t i = 0; i < tree->edges.count; i++) edge_cache_remove(tree->edges.items[i]);
    context_memory -= tree->bytes;
    arena_release(&tree->arena);
    LIST_RELEASE(tree->contexts);
    LIST_RELEASE(tree->edges);
    LIST_RELEASE(tree->charges);
    table_release(&tree->edge_table);
    table_release(&tree->charge_table);
    table_release(&tree->states);
    host_release(tree, sizeof *tree);
}

void tree_retire(Tree *tree) {
    table_release(&tree->edge_table);
    table_release(&tree->charge_table);
    /* The writer looks for stand-ins. */
    if (!context_budget_was_reached) table_release(&tree->states);
    account(tree);
}

static void zero_counters(void *function, uint32_t first, uint64_t *words, uint32_t count) {
    const Slot *slots = ((Function *)function)->slots.items + first;
    for (uint32_t i = 0; i < count; i++)
        if (words[i] && slots[i].kind != SLOT_LINK) words[i] = 0;
}

void tree_zero(Tree *tree) {
    for (size_t i = 0; i < tree->contexts.count; i++) {
        Context *context = tree->contexts.items[i];
        counters_visit(context, zero_counters, context->function);
    }
    for (size_t i = 0; i < tree->edges.count; i++) tree->edges.items[i]->count = 0;
    for (size_t i = 0; i < tree->charges.count; i++) tree->charges.items[i]->amount = 0;
}

bool context_holds(const Context *context, const Function *function) {
    while (context && context->function != function) context = context->parent;
    return context != NULL;
}

void context_charge(Tree *tree, Context *context, Site *site, EventId event, uint64_t amount) {
    uint64_t key = (uint64_t)site->function->number << 40 | (uint64_t)site->index << 8 | event;
    Charge *charge = table_get(&tree->charge_table, (uintptr_t)context, key);
    if (!charge) {
        charge = *LIST_ADD(tree->charges) = tree_take(tree, sizeof *charge);
        *charge = (Charge){context, site, 0, event};
        table_put(&tree->charge_table, (uintptr_t)context, key, charge);
    }
    charge->amount += amount;
}
