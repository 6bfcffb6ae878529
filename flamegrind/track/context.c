/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/context.h"

#include "track/counters.h"

size_t context_budget = (size_t)1 << 30, context_memory;
bool context_budget_was_reached;
Edge no_edge;
uint64_t edge_cache[1 << EDGE_CACHE_BITS];

/* Which stretches of the cache may have entries, so that clearing touches no others. */
enum { STRETCH = 512 };
static bool is_stretch_used[COUNT_OF(edge_cache) / STRETCH];

static void account(Tree *tree) {
    size_t bytes = tree->arena.size + LIST_BYTES(tree->contexts) + LIST_BYTES(tree->edges) +
                   table_bytes(&tree->edge_table) + table_bytes(&tree->wait_table) +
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

static bool is_below(size_t limit) {
    context_budget_was_reached |= context_memory >= limit;
    return context_memory < limit;
}

bool budget_allows_contexts(void) {
    return is_below(context_budget / 4 * 3);
}

bool budget_allows_counters(void) {
    return is_below(context_budget);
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

static size_t cache_index(uint64_t key, Address target) {
    return ((key ^ target) * EDGE_HASH_FACTOR >> EDGE_HASH_SHIFT) % COUNT_OF(edge_cache);
}

Edge *edge_cache_get(uint64_t key, Address target) {
    return (Edge *)((uintptr_t)&no_edge + edge_cache[cache_index(key, target)]);
}

static void uncache(const Edge *edge) {
    if (edge->target && edge_cache_get(edge->key, edge->target) == edge)
        edge_cache[cache_index(edge->key, edge->target)] = 0;
}

void tree_release(Tree *tree) {
    for (size_t i = 0; i < tree->edges.count; i++) uncache(tree->edges.items[i]);
    context_memory -= tree->bytes;
    arena_release(&tree->arena);
    LIST_RELEASE(tree->contexts);
    LIST_RELEASE(tree->edges);
    LIST_RELEASE(tree->waits);
    table_release(&tree->edge_table);
    table_release(&tree->wait_table);
    table_release(&tree->states);
    host_release(tree, sizeof *tree);
}

void tree_retire(Tree *tree) {
    table_release(&tree->edge_table);
    table_release(&tree->wait_table);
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
    for (size_t i = 0; i < tree->waits.count; i++) tree->waits.items[i]->ticks = 0;
}

static uint64_t callee_key(const Function *callee, How how) {
    return (uint64_t)callee->number << 8 | how;
}

Edge *edge_find(Tree *tree, Context *from, Site *site, const Function *callee, How how) {
    return table_get(&tree->edge_table, edge_key(from, site), callee_key(callee, how));
}

Edge *edge_add(Tree *tree, Context *from, Site *site, Context *to, How how) {
    Edge *edge = tree_take(tree, sizeof *edge);
    *edge = (Edge){
        .key = edge_key(from, site), .to = to, .from = from, .site = site, .how = (uint8_t)how};
    *LIST_ADD(tree->edges) = edge;
    table_put(&tree->edge_table, edge->key, callee_key(to->function, how), edge);
    return edge;
}

void edge_cache_put(Edge *edge, Address target) {
    if (!target) return;
    uncache(edge);
    edge->target = target;
    size_t index = cache_index(edge->key, target);
    edge_cache[index] = (uintptr_t)edge - (uintptr_t)&no_edge;
    is_stretch_used[index / STRETCH] = true;
}

void edge_cache_clear(void) {
    for (size_t i = 0; i < COUNT_OF(is_stretch_used); i++) {
        if (is_stretch_used[i])
            __builtin_memset(&edge_cache[i * STRETCH], 0, STRETCH * sizeof *edge_cache);
        is_stretch_used[i] = false;
    }
}

void context_add_wait(Tree *tree, Context *context, Site *site, uint64_t ticks) {
    Wait *wait = table_get(&tree->wait_table, (uintptr_t)context, (uintptr_t)site);
    if (!wait) {
        wait = tree_take(tree, sizeof *wait);
        *wait = (Wait){context, site, 0};
        *LIST_ADD(tree->waits) = wait;
        table_put(&tree->wait_table, (uintptr_t)context, (uintptr_t)site, wait);
    }
    wait->ticks += ticks;
}
