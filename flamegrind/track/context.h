/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The calling-context tree: one per thread. It owns its contexts, their counters and the edges
 * between them, and stays within the memory budget. enter.h decides which contexts exist. */
#ifndef FLAMEGRIND_CONTEXT_H
#define FLAMEGRIND_CONTEXT_H

#include "base/arena.h"
#include "base/index.h"
#include "base/table.h"
#include "track/code.h"
#include "track/event.h"

typedef struct Context {
    struct Context *parent;
    Function *function; /* NULL in a root, a gap and a region */
    union {
        Site *site; /* in the parent's function; NULL if unknown */
        struct Region *region;
    };
    uint32_t index; /* in its tree, after its parent */
    uint8_t how;
    bool is_muted : 1;         /* collection is off here: it counts, but is not reported */
    bool is_shortened : 1;     /* one of the frames that stand in for a gap's true frames */
    bool is_repeat : 1;        /* its function, or if it is a gap another gap, is further out too */
    bool has_diversions : 1;   /* see Edge */
    bool is_marked : 1;        /* see ancestry.h */
    bool is_in_region : 1;     /* see scope.h */
    uint8_t recursive_members; /* contexts made for the recursion that was entered here */
    uint8_t credit;            /* see allowance.h */
    uint64_t slots[];          /* see counters.h */
} Context;

/* What one instruction of a context cost in an event that has no slots. */
typedef struct Charge {
    Context *context;
    Site *site;
    uint64_t amount; /* in the event's own measure: see Event's `convert` */
    EventId event;
} Charge;

typedef struct Tree {
    Arena arena;
    LIST(Context *) contexts; /* the root is first */
    LIST(struct Edge *) edges;
    LIST(Charge *) charges;
    Index edge_index;
    Table charge_table;
    struct Scope *outside, *running, *touched; /* see scope.h */
    bool has_grafted_costs;                    /* since it was zeroed */
    Table states;                              /* finds gaps, stand-ins and folded contexts again */
    struct Mishaps *spare_mishaps[12];         /* by size: see mishaps.c */
    size_t bytes;                              /* its share of context_memory */
} Tree;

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

/* Makes a function's context or a gap, whatever the budget. It is muted if its parent is. */
Context *context_new(Tree *tree, Context *parent, Function *function, Site *site, How how);

/* The same for a region's frame. */
Context *context_new_region(Tree *tree, Context *parent, struct Region *region);

bool context_holds(const Context *context, const Function *function);

/* Folding never looks past a region, or past a change in collection. */
static inline bool context_is_fence(const Context *context) {
    return context->how == HOW_GOING_ON || !context->parent ||
           context->is_muted != context->parent->is_muted;
}

void context_charge(Tree *tree, Context *context, Site *site, EventId event, uint64_t amount);

/* What a tree's `states` table holds under a context's or a group's address, besides hashes. */
enum { STATE_GAP = 1, STATE_MUTED_GAP, STATE_GROUP_USE };

static inline Context *tree_state(Tree *tree, const void *owner, uint64_t state) {
    return table_get(&tree->states, (uintptr_t)owner, state);
}

static inline Context *tree_keep_state(Tree *tree, const void *owner, uint64_t state,
                                       Context *context) {
    table_put(&tree->states, (uintptr_t)owner, state, context);
    return context;
}

#endif
