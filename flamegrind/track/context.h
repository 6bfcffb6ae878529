/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The calling-context tree: one per thread. It owns its contexts, their counters and the edges
 * between them, and stays within the memory budget. fold.h decides which contexts exist. */
#ifndef FLAMEGRIND_CONTEXT_H
#define FLAMEGRIND_CONTEXT_H

#include "base/arena.h"
#include "base/table.h"
#include "track/code.h"

/* What a context is, or how it was entered. The letters are those of docs/format.md. */
typedef enum How {
    HOW_CALL = 'c',
    HOW_TAIL = 't',
    HOW_SIGNAL = 's',
    HOW_UNKNOWN = 'n',
    HOW_GOING_ON = '=',
    HOW_ROOT = 'R',
    HOW_GAP = 'G',
    HOW_REGION = 'N',
} How;

typedef struct Context {
    struct Context *parent;
    Function *function; /* NULL in a root, a gap and a region */
    union {
        Site *site; /* in the parent's function; NULL if unknown */
        struct Region *region;
    };
    uint32_t index; /* in its tree, after its parent */
    uint8_t how;
    bool is_muted;             /* collection is off here: it counts, but is not reported */
    bool is_shortened;         /* one of the frames that stand in for a gap's true frames */
    uint8_t recursive_members; /* contexts made for the recursion that was entered here */
    uint64_t pages;            /* see counters.h */
    uint64_t slots[];
} Context;

/* Calls from a site whose target is computed. Generated code reads the first four members. */
typedef struct Edge {
    uint64_t key;
    Address target; /* the latest */
    Context *to;
    uint64_t count;
    Context *from;
    Site *site;
    uint8_t how;
} Edge;

/* Time blocked in the system calls at one site. */
typedef struct Wait {
    Context *context;
    Site *site;
    uint64_t ticks;
} Wait;

typedef struct Tree {
    Arena arena;
    LIST(Context *) contexts; /* the root is first */
    LIST(Edge *) edges;
    LIST(Wait *) waits;
    Table edge_table, wait_table;
    Table states; /* fold.c's */
    size_t bytes; /* its share of context_memory */
} Tree;

extern size_t context_budget, context_memory;
extern bool context_budget_was_reached;

Tree *tree_new(bool muted);
void tree_release(Tree *tree);
/* Nothing will run in the tree again, so what served to find its contexts can go. */
void tree_retire(Tree *tree);
void tree_zero(Tree *tree);
static inline Context *tree_root(const Tree *tree) {
    return tree->contexts.items[0];
}

/* Zeroed memory that lasts as long as the tree, charged to the budget. */
void *tree_take(Tree *tree, size_t size);
/* New contexts stop first, so that the existing ones have room left for counters and edges. */
bool budget_allows_contexts(void);
bool budget_allows_counters(void);

/* Makes a context, whatever the budget. It is muted if its parent is. */
Context *context_new(Tree *tree, Context *parent, Function *function, Site *site, How how);

/* Distinct for each context and site. Generated code adds the two parts. The high bits keep keys
 * apart, and the low ones spread them over the edge cache. */
static inline uint64_t site_key(const Site *site) {
    return site ? site->index * (((uint64_t)1 << 44) + 0x5bd18) : 0;
}
static inline uint64_t edge_key(const Context *from, const Site *site) {
    return (uintptr_t)from + site_key(site);
}

/* The edge for these calls: NULL if there is none yet, until edge_add makes it. */
Edge *edge_find(Tree *tree, Context *from, Site *site, const Function *callee, How how);
Edge *edge_add(Tree *tree, Context *from, Site *site, Context *to, How how);

/* Generated code looks edges up here. An entry is the distance from `no_edge`, which matches
 * nothing, so the cache starts empty and costs no memory until it is used. */
enum { EDGE_CACHE_BITS = 18, EDGE_HASH_FACTOR = 0x61C88647, EDGE_HASH_SHIFT = 22 };
extern Edge no_edge;
extern uint64_t edge_cache[1 << EDGE_CACHE_BITS];
Edge *edge_cache_get(uint64_t key, Address target);
/* An edge is cached under one target at most. */
void edge_cache_put(Edge *edge, Address target);
void edge_cache_clear(void);

void context_add_wait(Tree *tree, Context *context, Site *site, uint64_t ticks);

#endif
