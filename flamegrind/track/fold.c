/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/fold.h"

#include "track/budget.h"
#include "track/group.h"
#include "track/shorten.h"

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
};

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
    Function *group = group_leader(callee);
    uint64_t newest = frame_identity(from, site), filter = 0;
    Recursion recursion = {.entry = from, .state = hash_mix(function_hash(callee), newest)};
    seen.count = 0;
    for (Context *frame = from; !frame->is_shortened && !context_is_fence(frame);) {
        Context *caller = frame->parent;
        if (!caller->function || group_leader(caller->function) != group) break;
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

Context *enter_recursion(Tree *tree, Context *from, Site *site, Function *callee, How how) {
    if (from->is_shortened) return enter_shortened(tree, from, callee);
    Recursion recursion = describe_recursion(from, site, callee);
    Function *group = group_leader(callee);
    bool is_exact = !recursion.entry->is_shortened;
    Context *known = tree_state(tree, recursion.entry, recursion.state);
    if (known) return known;
    if (!budget_allows_contexts()) return context_past_budget(tree, callee, from->is_muted);
    if (is_exact && take_allowance(tree, &recursion, group, how)) {
        Context *child = context_new(tree, from, callee, site, how);
        return tree_keep_state(tree, recursion.entry, recursion.state, child);
    }
    bool keeps_sets = group_keeps_sets(group);
    return enter_shortened(
        tree, shorten(tree, recursion.entry, keeps_sets ? from : recursion.entry), callee);
}
