/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calls and jumps that have no link slot, mostly because their target is computed. Each pair of a
 * context and a callee has an edge that counts them. */
#ifndef FLAMEGRIND_EDGE_H
#define FLAMEGRIND_EDGE_H

#include "track/context.h"

typedef struct Edge {
    uint64_t key;
    Address target; /* under which it is cached, or NOT_CACHED */
    Context *to;
    uint64_t count;
    Context *from;
    Site *site;
    uint16_t heat, review_at; /* see Call and Outcome; it is not cached until it is final */
    uint8_t how;
    /* It counts the calls that a link's site made on probation, while the link stayed 0. The site's
     * blocks count those too. */
    bool is_diversion;
} Edge;

/* Distinct for each context and site. Generated code adds the two parts. The high bits keep keys
 * apart, and the low ones spread them over the edge cache. */
static inline uint64_t site_key(const Site *site) {
    return site ? site->index * (((uint64_t)1 << 44) + 0x5bd18) : 0;
}
static inline uint64_t edge_key(const Context *from, const Site *site) {
    return (uintptr_t)from + site_key(site);
}

/* The edge for these calls: NULL if there is none yet, until edge_add makes it. A later one
 * hides an earlier, which keeps its count. */
Edge *edge_find(Tree *tree, Context *from, Site *site, const Function *callee, How how,
                bool is_diversion);
Edge *edge_add(Tree *tree, Context *from, Site *site, Context *to, How how, bool is_diversion);

/* No code can lie at this address. */
#define NOT_CACHED ((Address)0x5a5a5a5a5a5a5a5b)

/* Generated code looks edges up here. An entry is the distance from `no_edge`, which matches
 * nothing, so the cache starts empty and costs no memory until it is used. Most sites have one
 * target in a context, so the edge cached last is also in the site's memo slot, in the same form.
 */
enum { EDGE_CACHE_BITS = 18, EDGE_HASH_FACTOR = 0x61C88647, EDGE_HASH_SHIFT = 22 };
extern Edge no_edge;
extern uint64_t edge_cache[1 << EDGE_CACHE_BITS];
Edge *edge_cache_get(uint64_t key, Address target);
/* An edge is cached under one target at most. */
void edge_cache_put(Edge *edge, Address target);
void edge_cache_remove(const Edge *edge);
void edge_cache_clear(void);

#endif
