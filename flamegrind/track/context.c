/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/context.h"

#include "track/ancestry.h"
#include "track/budget.h"
#include "track/counters.h"
#include "track/edge.h"
#include "track/scope.h"

static void account(Tree *tree) {
    size_t bytes = tree->arena.size + LIST_BYTES(tree->contexts) + LIST_BYTES(tree->edges) +
                   index_bytes(&tree->edge_index) + table_bytes(&tree->charge_table) +
                   table_bytes(&tree->states);
    context_memory += bytes - tree->bytes;
    tree->bytes = bytes;
    budget_fit_to_limits();
}

void *tree_take(Tree *tree, size_t size) {
    size_t before = tree->arena.size;
    void *memory = arena_take(&tree->arena, size);
    if (tree->arena.size != before) account(tree);
    return memory;
}

/* `scope` is NULL outside all regions. */
static Context *add_context(Tree *tree, Scope *scope, const Context *model, size_t words) {
    Scope **memory = tree_take(tree, sizeof *model + (words + (scope != NULL)) * sizeof(uint64_t));
    if (scope) *memory++ = scope;
    Context *context = (Context *)memory;
    *context = *model;
    context->index = (uint32_t)tree->contexts.count;
    context->is_muted = model->parent && model->parent->is_muted;
    context->is_in_region = scope != NULL;
    *LIST_ADD(tree->contexts) = context;
    scope_add(tree, scope ? scope : tree->outside, MEMBER_CONTEXT, context->index);
    return context;
}

Context *context_new(Tree *tree, Context *parent, Function *function, Site *site, How how) {
    Context model = {.parent = parent, .function = function, .site = site, .how = (uint8_t)how};
    model.is_repeat = ancestry_has(parent, function);
    return add_context(tree, parent->is_in_region ? scope_of(tree, parent) : NULL, &model,
                       function ? counters_reserve(function) : 0);
}

Context *context_new_region(Tree *tree, Context *parent, struct Region *region) {
    return add_context(tree, scope_inside(tree, scope_of(tree, parent), region),
                       &(Context){.parent = parent, .region = region, .how = HOW_REGION}, 0);
}

Tree *tree_new(bool muted) {
    Tree *tree = host_allocate(sizeof *tree);
    tree->running = tree->outside = tree_take(tree, sizeof *tree->outside);
    add_context(tree, NULL, &(Context){.how = HOW_ROOT}, 0)->is_muted = muted;
    return tree;
}

void tree_release(Tree *tree) {
    ancestry_forget();
    for (size_t i = 0; i < tree->edges.count; i++) edge_cache_remove(tree->edges.items[i]);
    context_memory -= tree->bytes;
    arena_release(&tree->arena);
    LIST_RELEASE(tree->contexts);
    LIST_RELEASE(tree->edges);
    LIST_RELEASE(tree->charges);
    index_release(&tree->edge_index);
    table_release(&tree->charge_table);
    table_release(&tree->states);
    host_release(tree, sizeof *tree);
}

void tree_retire(Tree *tree) {
    index_release(&tree->edge_index);
    table_release(&tree->charge_table);
    /* The writer looks for stand-ins. */
    if (!context_budget_was_reached) table_release(&tree->states);
    account(tree);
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
        scope_add(tree, scope_of(tree, context), MEMBER_CHARGE, tree->charges.count - 1);
        *charge = (Charge){context, site, 0, event};
        table_put(&tree->charge_table, (uintptr_t)context, key, charge);
    }
    charge->amount += amount;
}
