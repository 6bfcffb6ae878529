/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/edge.h"

Edge no_edge;
uint64_t edge_cache[1 << EDGE_CACHE_BITS];

/* Which stretches of the cache may have entries, so that clearing touches no others. */
enum { STRETCH = 512 };
static bool is_stretch_used[COUNT_OF(edge_cache) / STRETCH];

static size_t cache_index(uint64_t key, Address target) {
    return ((key ^ target) * EDGE_HASH_FACTOR >> EDGE_HASH_SHIFT) % COUNT_OF(edge_cache);
}

Edge *edge_cache_get(uint64_t key, Address target) {
    return (Edge *)((uintptr_t)&no_edge + edge_cache[cache_index(key, target)]);
}

void edge_cache_remove(const Edge *edge) {
    if (edge->target && edge_cache_get(edge->key, edge->target) == edge)
        edge_cache[cache_index(edge->key, edge->target)] = 0;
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
    edge_cache_remove(edge);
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
