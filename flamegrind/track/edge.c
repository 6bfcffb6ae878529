/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/edge.h"

#include "track/counters.h"
#include "track/scope.h"

Edge no_edge = {.target = NOT_CACHED};
uint64_t edge_cache[1 << EDGE_CACHE_BITS];

/* Which stretches of the cache may have entries, so that clearing touches no others. */
enum { STRETCH = 512 };
static bool is_stretch_used[COUNT_OF(edge_cache) / STRETCH];

static size_t cache_index(uint64_t key, Address target) {
    return ((key ^ target) * EDGE_HASH_FACTOR >> EDGE_HASH_SHIFT) % COUNT_OF(edge_cache);
}

static Edge *cached_at(size_t index) {
    return (Edge *)((uintptr_t)&no_edge + edge_cache[index]);
}

/* A memo may still lead to the edge, which must then match nothing. */
static void evict(size_t index) {
    cached_at(index)->target = NOT_CACHED;
    edge_cache[index] = 0;
}

Edge *edge_cache_get(uint64_t key, Address target) {
    return cached_at(cache_index(key, target));
}

void edge_cache_remove(const Edge *edge) {
    if (edge->target != NOT_CACHED) evict(cache_index(edge->key, edge->target));
}

static uint32_t edge_hash(uint64_t key, const Function *callee) {
    return (uint32_t)hash_mix(key, (uintptr_t)callee);
}

static IndexEntry *find_entry(Tree *tree, uint64_t key, const Function *callee, How how,
                              bool is_diversion) {
    uint32_t hash = edge_hash(key, callee);
    for (IndexEntry *entry = NULL; (entry = index_next(&tree->edge_index, hash, entry));) {
        const Edge *edge = tree->edges.items[entry->item - 1];
        if (edge->key == key && edge->how == how && edge->is_diversion == is_diversion &&
            edge->to->function == callee)
            return entry;
    }
    return NULL;
}

Edge *edge_find(Tree *tree, Context *from, Site *site, const Function *callee, How how,
                bool is_diversion) {
    const IndexEntry *entry = find_entry(tree, edge_key(from, site), callee, how, is_diversion);
    return entry ? tree->edges.items[entry->item - 1] : NULL;
}

Edge *edge_add(Tree *tree, Context *from, Site *site, Context *to, How how, bool is_diversion) {
    Edge *edge = *LIST_ADD(tree->edges) = tree_take(tree, sizeof *edge);
    *edge = (Edge){.key = edge_key(from, site),
                   .target = NOT_CACHED,
                   .to = to,
                   .from = from,
                   .site = site,
                   .how = (uint8_t)how,
                   .is_diversion = is_diversion};
    scope_add(tree, scope_of(tree, from), MEMBER_EDGE, tree->edges.count - 1);
    IndexEntry entry = {edge_hash(edge->key, to->function), (uint32_t)tree->edges.count};
    IndexEntry *earlier = find_entry(tree, edge->key, to->function, how, is_diversion);
    if (earlier)
        *earlier = entry;
    else
        index_insert(&tree->edge_index, entry);
    return edge;
}

void edge_cache_put(Edge *edge, Address target) {
    if (!target || target == NOT_CACHED) return;
    edge_cache_remove(edge);
    size_t index = cache_index(edge->key, target);
    evict(index);
    edge->target = target;
    edge_cache[index] = (uintptr_t)edge - (uintptr_t)&no_edge;
    is_stretch_used[index / STRETCH] = true;

    const Site *site = edge->site;
    if (site->memo_slot == NO_SLOT || site->function != edge->from->function) return;
    uint64_t *memo = counter_find(edge->from, site->memo_slot);
    if (memo) *memo = edge_cache[index];
}

void edge_cache_clear(void) {
    for (size_t i = 0; i < COUNT_OF(is_stretch_used); i++) {
        for (size_t entry = 0; is_stretch_used[i] && entry < STRETCH; entry++)
            evict(i * STRETCH + entry);
        is_stretch_used[i] = false;
    }
}
