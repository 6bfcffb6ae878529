/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/allowance.h"

#include "track/group.h"

enum {
    /* What each entry into a recursion may have, whatever its group has used. */
    ENTRY_ALLOWANCE = 32,
    FREE_PER_FUNCTION = 128,
    LEAST_FREE = 4096,
    MOST_FREE = 65536,
    /* A threaded interpreter is a loop: its order of handlers is worth little. */
    FREE_FOR_TAIL_CHAINS = 512,
    /* The reserve, in quarters of the free share: a large lot at the first price, then a small one
     * at each of the others. */
    FIRST_PRICE = 2,
    FIRST_LOT = 8,
    LATER_LOTS = 9,
    CREDIT_DEPTH = 3,
};

static size_t *used_by(Tree *tree, const Function *leader) {
    size_t *used = table_get(&tree->states, (uintptr_t)leader, STATE_GROUP_USE);
    if (!used) {
        used = tree_take(tree, sizeof *used);
        table_put(&tree->states, (uintptr_t)leader, STATE_GROUP_USE, used);
    }
    return used;
}

static size_t free_share(const Function *leader) {
    size_t share = (size_t)FREE_PER_FUNCTION * leader->group_size;
    return share < LEAST_FREE ? LEAST_FREE : share > MOST_FREE ? MOST_FREE : share;
}

uint32_t allowance_price(Tree *tree, const Context *entry, const Context *from,
                         bool is_tail_chain) {
    if (entry->recursive_members < ENTRY_ALLOWANCE) return 0;
    const Function *leader = group_leader(from->function);
    size_t used = *used_by(tree, leader), share = free_share(leader);
    if (is_tail_chain && !group_is_large(leader))
        return used < FREE_FOR_TAIL_CHAINS ? 0 : NOT_FOR_SALE;
    if (used < share) return 0;
    size_t quarters = (used - share) / (share / 4);
    if (quarters < FIRST_LOT) return from->credit ? 0 : FIRST_PRICE;
    return quarters - FIRST_LOT < LATER_LOTS ? 2u * FIRST_PRICE << (quarters - FIRST_LOT)
                                             : NOT_FOR_SALE;
}

void allowance_spend(Tree *tree, Context *entry, Context *made, uint32_t price) {
    if (entry->recursive_members < ENTRY_ALLOWANCE)
        entry->recursive_members++;
    else
        ++*used_by(tree, group_leader(made->function));
    if (price)
        made->credit = CREDIT_DEPTH;
    else if (made->parent->credit)
        made->credit = made->parent->credit - 1;
}
