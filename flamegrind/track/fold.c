/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/fold.h"

#include "track/allowance.h"
#include "track/budget.h"
#include "track/group.h"
#include "track/shorten.h"

/* How deep a recursion's frames go in one stack. Large groups get more. */
enum { DEEPEST_RECURSION = 40 };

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

static bool is_too_deep(const Recursion *recursion, const Function *group) {
    unsigned deepest = DEEPEST_RECURSION + (group_is_large(group) ? group->group_size : 0);
    return recursion->depth >= deepest && recursion->repeats_site && !recursion->repeats_cycle;
}

Outcome enter_recursion(Tree *tree, Call call) {
    Context *from = call.from;
    if (from->is_shortened) return (Outcome){enter_shortened(tree, from, call.callee), 0};
    Recursion recursion = describe_recursion(from, call.site, call.callee);
    Context *known = tree_state(tree, recursion.entry, recursion.state);
    if (known) return (Outcome){known, 0};
    if (!budget_allows_contexts())
        return (Outcome){context_past_budget(tree, call.callee, from->is_muted), 0};

    Function *group = group_leader(call.callee);
    uint32_t price = NOT_FOR_SALE;
    if (!recursion.entry->is_shortened && !is_too_deep(&recursion, group))
        price = allowance_price(tree, recursion.entry, from,
                                call.how == HOW_TAIL && !recursion.has_calls);
    if (price != NOT_FOR_SALE && call.heat >= price) {
        Context *child = context_new(tree, from, call.callee, call.site, call.how);
        allowance_spend(tree, recursion.entry, child, price);
        return (Outcome){tree_keep_state(tree, recursion.entry, recursion.state, child), 0};
    }
    Context *caller =
        shorten(tree, recursion.entry, group_keeps_sets(group) ? from : recursion.entry);
    return (Outcome){enter_shortened(tree, caller, call.callee), price == NOT_FOR_SALE ? 0 : price};
}
