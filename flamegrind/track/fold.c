/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/fold.h"

#include "track/counters.h"

enum {
    /* Exact contexts that each entry into a recursion may have, whatever its group has used. */
    ENTRY_ALLOWANCE = 32,
    /* Beyond that, what a group may have in one tree. */
    GROUP_CAP_PER_FUNCTION = 128,
    LEAST_GROUP_CAP = 4096,
    MOST_GROUP_CAP = 65536,
    /* A threaded interpreter is a loop: its order of handlers is worth little. */
    TAIL_CAP = 512,
    /* How deep a recursion's frames go in one stack. Large groups get more. */
    DEEPEST_RECURSION = 40,
    SMALL_GROUP = 64,
    /* Up to this size, a group past its cap still records which functions were on the stack. */
    LARGEST_GROUP_WITH_SETS = 8,
};

/* What a tree's `states` table holds under a context's or a group's address, besides hashes. */
enum { STATE_GAP = 1, STATE_MUTED_GAP, STATE_GROUP_USE };

static Function *leader_of(Function *function) {
    while (function->group != function) function = function->group = function->group->group;
    return function;
}

static void join_groups(Function *one, Function *other) {
    one = leader_of(one);
    other = leader_of(other);
    if (!one->group_size) one->group_size = 1;
    if (!other->group_size) other->group_size = 1;
    if (one == other) return;
    Function *larger = one->group_size >= other->group_size ? one : other;
    Function *smaller = larger == one ? other : one;
    smaller->group = larger;
    larger->group_size += smaller->group_size;
}

/* Folding never looks past a region, or past a change in collection. */
static bool is_fence(const Context *context) {
    return context->how == HOW_GOING_ON || !context->parent ||
           context->is_muted != context->parent->is_muted;
}

/* If `callee`'s group is on the stack already, everything since then recurs with it. */
static bool find_recursion(Context *from, Function *callee, How how) {
    if (!callee->has_callees) return false;
    Function *group = leader_of(callee);
    Context *earlier = from;
    for (; !earlier->function || leader_of(earlier->function) != group; earlier = earlier->parent)
        /* A handler that calls what it interrupted does not recur. */
        if (is_fence(earlier) || (earlier->how == HOW_SIGNAL && how != HOW_SIGNAL)) return false;
    join_groups(callee, callee);
    for (; from != earlier; from = from->parent)
        if (from->function) join_groups(callee, from->function);
    return true;
}

static Context *find_state(Tree *tree, const void *owner, uint64_t state) {
    return table_get(&tree->states, (uintptr_t)owner, state);
}

static Context *keep_state(Tree *tree, const void *owner, uint64_t state, Context *context) {
    table_put(&tree->states, (uintptr_t)owner, state, context);
    return context;
}

static Context *gap_under(Tree *tree, Context *parent, bool muted) {
    uint64_t state = muted ? STATE_MUTED_GAP : STATE_GAP;
    Context *gap = find_state(tree, parent, state);
    if (gap) return gap;
    gap = context_new(tree, parent, NULL, NULL, HOW_GAP);
    gap->is_muted = muted;
    return keep_state(tree, parent, state, gap);
}

static uint64_t function_hash(const Function *function) {
    return hash_mix(function->number, 1);
}

static Context *add_stand_in(Tree *tree, Context *gap, uint64_t state, Context *parent,
                             Function *function) {
    Context *context = context_new(tree, parent, function, NULL, HOW_UNKNOWN);
    context->is_shortened = true;
    return keep_state(tree, gap, state, context);
}

static uint64_t stand_in_state(uint64_t others, const Function *function) {
    return hash_mix(others, function_hash(function));
}

Context *context_find_past_budget(Tree *tree, const Function *function, bool muted) {
    Context *gap = find_state(tree, tree_root(tree), muted ? STATE_MUTED_GAP : STATE_GAP);
    return gap ? find_state(tree, gap, stand_in_state(0, function)) : NULL;
}

Context *context_past_budget(Tree *tree, Function *function, bool muted) {
    Context *known = context_find_past_budget(tree, function, muted);
    if (known) return known;
    Context *gap = gap_under(tree, tree_root(tree), muted);
    return add_stand_in(tree, gap, stand_in_state(0, function), gap, function);
}

static bool stands_in_for(const Context *context, const Function *function) {
    for (; context->is_shortened; context = context->parent)
        if (context->function == function) return true;
    return false;
}

/* Enters `callee` from a gap or from one of its stand-ins. A small group has a stand-in for each
 * set of functions on the stack; a large one has only one for each function. */
static Context *enter_shortened(Tree *tree, Context *from, Function *callee) {
    bool keeps_sets = leader_of(callee)->group_size <= LARGEST_GROUP_WITH_SETS;
    uint64_t others = 0;
    Context *gap = from;
    for (; gap->is_shortened; gap = gap->parent)
        if (keeps_sets && gap->function != callee && !stands_in_for(gap->parent, gap->function))
            others += function_hash(gap->function);

    uint64_t state = stand_in_state(others, callee);
    Context *known = find_state(tree, gap, state);
    if (known) return known;
    if (!budget_allows_contexts()) return context_past_budget(tree, callee, from->is_muted);
    return add_stand_in(tree, gap, state, keeps_sets ? from : gap, callee);
}

/* The stand-in for `context`, which lies within the recursion that began at `entry`. */
static Context *shorten(Tree *tree, Context *entry, Context *context) {
    if (context == entry)
        return entry->is_shortened ? entry : gap_under(tree, entry, entry->is_muted);
    return enter_shortened(tree, shorten(tree, entry, context->parent), context->function);
}

/* A stack within one recursion, as it would be after one more call. Two are interchangeable if they
 * hold the same call sites in the same order of latest use: then every line and function is on both
 * or on neither, and the innermost frame of any kind is the same. */
typedef struct Recursion {
    Context *entry; /* the outermost frame, or a stand-in if the stack is already shortened */
    uint64_t state;
    unsigned depth;
    bool repeats_site;  /* the new call's site is on the stack already... */
    bool repeats_cycle; /* ...and all the others were used since */
    bool has_calls;     /* not only tail calls */
} Recursion;

static uint64_t frame_identity(const Context *from, const Site *site) {
    return site ? (uintptr_t)site : (uintptr_t)from->function;
}

static bool is_among(const uint64_t *words, size_t count, uint64_t word) {
    for (size_t i = 0; i < count; i++)
        if (words[i] == word) return true;
    return false;
}

static Recursion describe_recursion(Context *from, const Site *site, Function *callee) {
    static LIST(uint64_t) seen;
    Function *group = leader_of(callee);
    uint64_t newest = frame_identity(from, site), filter = 0;
    Recursion recursion = {.entry = from, .state = hash_mix(function_hash(callee), newest)};
    seen.count = 0;
    for (Context *frame = from; !frame->is_shortened && !is_fence(frame);) {
        Context *caller = frame->parent;
        if (!caller->function || leader_of(caller->function) != group) break;
        uint64_t identity = frame_identity(caller, frame->site);
        uint64_t bit = (uint64_t)1 << (hash_mix(0, identity) & 63);
        if (identity == newest) {
            if (!recursion.repeats_site) recursion.repeats_cycle = true;
            recursion.repeats_site = true;
        } else if (!(filter & bit) || !is_among(seen.items, seen.count, identity)) {
            *LIST_ADD(seen) = identity;
            filter |= bit;
            recursion.state = hash_mix(recursion.state, identity);
            recursion.repeats_cycle = false;
        }
        recursion.depth++;
        recursion.has_calls |= frame->how != HOW_TAIL;
        recursion.entry = frame = caller;
    }
    return recursion;
}

/* Takes one exact context from what the recursion may have. */
static bool take_allowance(Tree *tree, const Recursion *recursion, Function *group, How how) {
    unsigned deepest =
        DEEPEST_RECURSION + (group->group_size > SMALL_GROUP ? group->group_size : 0);
    if (recursion->depth >= deepest && recursion->repeats_site && !recursion->repeats_cycle)
        return false;
    if (recursion->entry->recursive_members < ENTRY_ALLOWANCE) {
        recursion->entry->recursive_members++;
        return true;
    }

    size_t *used = table_get(&tree->states, (uintptr_t)group, STATE_GROUP_USE);
    if (!used) {
        used = tree_take(tree, sizeof *used);
        table_put(&tree->states, (uintptr_t)group, STATE_GROUP_USE, used);
    }
    size_t cap = (size_t)GROUP_CAP_PER_FUNCTION * group->group_size;
    if (cap < LEAST_GROUP_CAP) cap = LEAST_GROUP_CAP;
    if (cap > MOST_GROUP_CAP) cap = MOST_GROUP_CAP;
    bool is_tail_chain =
        how == HOW_TAIL && !recursion->has_calls && group->group_size <= SMALL_GROUP;
    if (*used >= (is_tail_chain ? TAIL_CAP : cap)) return false;
    ++*used;
    return true;
}

static Context *add_child(Tree *tree, Context *from, Site *site, Function *callee, How how,
                          bool muted) {
    if (!budget_allows_contexts()) {
        if (!callee->is_stub || !from->function) return context_past_budget(tree, callee, muted);
        /* A stub is charged to its call site, so it keeps that much of its stack. */
        Context *stand_in = context_past_budget(tree, from->function, muted);
        if (stand_in != from) return context_enter(tree, stand_in, site, callee, how);
    }
    Context *child = context_new(tree, from, callee, site, how);
    child->is_muted = muted;
    return child;
}

static Context *enter_recursion(Tree *tree, Context *from, Site *site, Function *callee, How how) {
    if (from->is_shortened) return enter_shortened(tree, from, callee);
    Recursion recursion = describe_recursion(from, site, callee);
    Function *group = leader_of(callee);
    bool is_exact = !recursion.entry->is_shortened;
    Context *known = find_state(tree, recursion.entry, recursion.state);
    if (known) return known;
    if (!budget_allows_contexts()) return context_past_budget(tree, callee, from->is_muted);
    if (is_exact && take_allowance(tree, &recursion, group, how)) {
        Context *child = context_new(tree, from, callee, site, how);
        return keep_state(tree, recursion.entry, recursion.state, child);
    }
    bool keeps_sets = group->group_size <= LARGEST_GROUP_WITH_SETS;
    return enter_shortened(
        tree, shorten(tree, recursion.entry, keeps_sets ? from : recursion.entry), callee);
}

bool context_holds(const Context *context, const Function *function) {
    while (context && context->function != function) context = context->parent;
    return context != NULL;
}

static bool toggles_collection(Tree *tree, const Context *from, const Function *callee) {
    if (!(callee->triggers & TOGGLES_COLLECTION)) return false;
    /* Past the budget the callers are unknown, so take a toggled state for the callee's own doing.
     */
    const Context *gap = from->is_shortened ? from->parent : NULL;
    if (gap && gap->parent == tree_root(tree) && gap->is_muted != gap->parent->is_muted)
        return false;
    return !context_holds(from, callee);
}

static Context *derive(Tree *tree, Context *from, Site *site, Function *callee, How how) {
    if (how == HOW_GOING_ON) {
        if (from->function == callee) return from;
        bool was_jumped_to = from->how == HOW_TAIL || from->how == HOW_UNKNOWN;
        if (was_jumped_to && from->parent->function == callee) return from->parent;
        how = HOW_TAIL;
    }
    if (how == HOW_TAIL && from->function && from->function->passes_through) {
        if (from->is_shortened) return context_past_budget(tree, callee, from->is_muted);
        if (from->how != HOW_GOING_ON)
            return context_enter(tree, from->parent, from->site, callee, from->how);
    }
    if (from->function) from->function->has_callees = true;
    if (toggles_collection(tree, from, callee))
        return add_child(tree, from, site, callee, how, !from->is_muted);
    if (from->function && !callee->passes_through && find_recursion(from, callee, how))
        return enter_recursion(tree, from, site, callee, how);
    return add_child(tree, from, site, callee, how, from->is_muted);
}

/* With no room left to remember a call from `from`, it counts as one from a stand-in. */
static Context *affordable_caller(Tree *tree, Context *from) {
    if (!from->function || from->function->is_stub || budget_allows_counters()) return from;
    return context_past_budget(tree, from->function, from->is_muted);
}

Context *context_for_counter(Tree *tree, Context *context, uint32_t slot) {
    if (context_memory < context_budget || counter_find(context, slot)) return context;
    return affordable_caller(tree, context);
}

Edge *context_edge(Tree *tree, Context *from, Site *site, Function *callee, How how) {
    Edge *edge = edge_find(tree, from, site, callee, how);
    if (edge) return edge;
    Context *caller = affordable_caller(tree, from);
    if (caller != from && (edge = edge_find(tree, caller, site, callee, how))) return edge;
    return edge_add(tree, caller, site, derive(tree, caller, site, callee, how), how);
}

Context *context_enter(Tree *tree, Context *from, Site *site, Function *callee, How how) {
    if (!site || site->callee != callee || site->how != how || site->function != from->function)
        return context_edge(tree, from, site, callee, how)->to;

    from = context_for_counter(tree, from, site->link_slot);
    uint64_t *link = counter_make(tree, from, site->link_slot);
    if (!*link) *link = (uintptr_t)derive(tree, from, site, callee, how);
    return (Context *)(uintptr_t)*link;
}

Context *context_in_region(Tree *tree, Context *from, struct Region *region, bool flips) {
    Context *inside = find_state(tree, from, (uintptr_t)region);
    if (inside) return inside;
    if (!flips && !budget_allows_contexts())
        return context_past_budget(tree, from->function, from->is_muted);
    Context *node = context_new(tree, from, NULL, NULL, HOW_REGION);
    node->region = region;
    node->is_muted ^= flips;
    inside = context_new(tree, node, from->function, NULL, HOW_GOING_ON);
    return keep_state(tree, from, (uintptr_t)region, inside);
}

Context *context_like(Tree *tree, Context *parent, const Context *model) {
    if (model->how == HOW_GAP) {
        /* A parent that is itself shortened has a gap above it already. */
        if (parent->is_shortened) return parent;
        return gap_under(tree, parent,
                         parent->is_muted ^ model->is_muted ^ model->parent->is_muted);
    }
    if (model->is_shortened) return enter_shortened(tree, parent, model->function);
    return context_enter(tree, parent, model->site, model->function, model->how);
}
