/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/counters.h"

enum {
    /* With this many contexts, a function's shape is trimmed to the slots that it has needed. */
    TRIMMED_AT = 4,
    FAR_BITS = 3,
    DEEPEST_BRANCH = 3,
};

/* What hangs under each word of the far table. Early leaves have short chains, and a huge function
 * still needs no huge table. */
typedef struct Branch {
    uint32_t first;       /* the far leaves before it */
    uint8_t tables, bits; /* in a row, and of each one's index */
} Branch;

static const Branch branches[1 << FAR_BITS] = {
    {0, 0, 0}, {1, 0, 0},  {2, 0, 0},  {3, 0, 0},
    {4, 1, 3}, {12, 1, 5}, {44, 2, 5}, {1068, DEEPEST_BRANCH, 8},
};

uint64_t nowhere[256];

static uint64_t *follow(uint64_t word) {
    return (uint64_t *)((uintptr_t)nowhere + word);
}

static uint32_t low_bits(uint32_t number, unsigned bits) {
    return number & ((1u << bits) - 1);
}

static unsigned far_word(Shape shape) {
    return shape.inline_slots + shape.near_leaves;
}

/* Only words that no slot has reached yet are given up, and those are 0 in every context. So the
 * earlier contexts, and the code that counts in them, fit the new shape too. */
static void trim(Function *function) {
    Shape *shape = &function->shape;
    size_t slots = function->slots.count;
    if (slots < shape->inline_slots) shape->inline_slots = (uint8_t)slots;
    size_t leaves = ((slots - shape->inline_slots) >> shape->leaf_bits) + 2;
    if (leaves < shape->near_leaves) shape->near_leaves = (uint8_t)leaves;
}

size_t counters_reserve(Function *function) {
    if (function->contexts_made < TRIMMED_AT && ++function->contexts_made == TRIMMED_AT)
        trim(function);
    return far_word(function->shape) + 1;
}

static const Branch *branch_of(uint32_t far_leaf) {
    const Branch *branch = branches;
    while (branch + 1 < branches + COUNT_OF(branches) && far_leaf >= branch[1].first) branch++;
    return branch;
}

SlotPath slot_path(const Function *function, uint32_t slot) {
    Shape shape = function->shape;
    if (slot < shape.inline_slots) return (SlotPath){0, {(uint16_t)slot}};
    slot -= shape.inline_slots;
    uint32_t leaf = slot >> shape.leaf_bits;
    SlotPath path = {1, {(uint16_t)(shape.inline_slots + leaf)}};
    if (leaf >= shape.near_leaves) {
        const Branch *branch = branch_of(leaf -= shape.near_leaves);
        path = (SlotPath){2, {(uint16_t)far_word(shape), (uint16_t)(branch - branches)}};
        for (unsigned below = branch->tables; below-- > 0;)
            path.indexes[path.hops++] =
                (uint16_t)low_bits((leaf - branch->first) >> below * branch->bits, branch->bits);
    }
    path.indexes[path.hops] = (uint16_t)low_bits(slot, shape.leaf_bits);
    return path;
}

/* Makes what is missing only if given a tree. */
static uint64_t *descend(Tree *tree, uint64_t *word, unsigned bits, uint32_t index) {
    if (word && !*word && tree)
        *word = (uintptr_t)tree_take(tree, sizeof *word << bits) - (uintptr_t)nowhere;
    return word && *word ? follow(*word) + index : NULL;
}

static uint64_t *walk_far(Tree *tree, Context *context, uint32_t slot) {
    SlotPath path = slot_path(context->function, slot);
    uint64_t *word = descend(tree, &context->slots[path.indexes[0]], FAR_BITS, path.indexes[1]);
    for (unsigned hop = 2; hop < path.hops; hop++)
        word = descend(tree, word, branches[path.indexes[1]].bits, path.indexes[hop]);
    return descend(tree, word, context->function->shape.leaf_bits, path.indexes[path.hops]);
}

static inline uint64_t *walk(Tree *tree, Context *context, uint32_t slot) {
    Shape shape = context->function->shape;
    if (slot < shape.inline_slots) return &context->slots[slot];
    uint32_t outer = slot - shape.inline_slots, leaf = outer >> shape.leaf_bits;
    if (leaf >= shape.near_leaves) return walk_far(tree, context, slot);
    return descend(tree, &context->slots[shape.inline_slots + leaf], shape.leaf_bits,
                   low_bits(outer, shape.leaf_bits));
}

void counter_clear_nowhere(const Function *function, uint32_t slot) {
    nowhere[low_bits(slot - function->shape.inline_slots, function->shape.leaf_bits)] = 0;
}

uint64_t *counter_find(Context *context, uint32_t slot) {
    return walk(NULL, context, slot);
}

uint64_t *counter_make(Tree *tree, Context *context, uint32_t slot) {
    return walk(tree, context, slot);
}

/* With no branch on a word's value, which no processor could predict. It writes one item too many.
 */
static UsedSlot *list_words(UsedSlot *next, uint64_t *words, uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        *next = (UsedSlot){words + i, first + i};
        next += words[i] != 0;
    }
    return next;
}

static UsedSlot *list_leaf(UsedSlot *next, Shape shape, uint32_t leaf, uint64_t word) {
    return list_words(next, follow(word), shape.inline_slots + (leaf << shape.leaf_bits),
                      1u << shape.leaf_bits);
}

static UsedSlot *list_branch(UsedSlot *next, Shape shape, uint32_t leaf, uint64_t word,
                             unsigned tables, unsigned bits) {
    if (!tables--) return list_leaf(next, shape, leaf, word);
    const uint64_t *table = follow(word);
    for (uint32_t i = 0; i < 1u << bits; i++)
        if (table[i])
            next = list_branch(next, shape, leaf + (i << tables * bits), table[i], tables, bits);
    return next;
}

void counters_list(Context *context, UsedSlots *used) {
    const Function *function = context->function;
    used->count = 0;
    if (!function) return;
    while (used->capacity <= function->slots.count)
        used->items = list_grow(used->items, &used->capacity, sizeof *used->items);

    Shape shape = function->shape;
    UsedSlot *next = list_words(used->items, context->slots, 0, shape.inline_slots);
    const uint64_t *near = context->slots + shape.inline_slots;
    for (uint32_t leaf = 0; leaf < shape.near_leaves; leaf++)
        if (near[leaf]) next = list_leaf(next, shape, leaf, near[leaf]);
    uint64_t far = near[shape.near_leaves];
    for (unsigned i = 0; far && i < COUNT_OF(branches); i++)
        if (follow(far)[i])
            next = list_branch(next, shape, shape.near_leaves + branches[i].first, follow(far)[i],
                               branches[i].tables, branches[i].bits);
    used->count = (size_t)(next - used->items);
}

/* Each stage reads what the one before it fetched. */
enum { CONTEXT_AHEAD = 24, FUNCTION_AHEAD = 16, LEAVES_AHEAD = 10, FAR_AHEAD = 4, CACHE_LINE = 64 };

static void fetch_targets(const uint64_t *words, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        host_fetch(follow(words[i]));
        host_fetch(follow(words[i]) + CACHE_LINE / sizeof *words - 1);
    }
}

void counters_fetch_ahead(const Tree *tree, size_t index) {
    if (index + CONTEXT_AHEAD >= tree->contexts.count) return;
    Context *const *here = tree->contexts.items + index;
    for (size_t line = 0; line < 3; line++)
        host_fetch((const char *)here[CONTEXT_AHEAD] + line * CACHE_LINE);
    host_fetch(here[FUNCTION_AHEAD]->function);
    host_fetch(here[FUNCTION_AHEAD]->parent);
    host_fetch(here[FUNCTION_AHEAD]->site);

    const Context *context = here[LEAVES_AHEAD];
    if (context->function) {
        Shape shape = context->function->shape;
        fetch_targets(context->slots + shape.inline_slots, shape.near_leaves + 1u);
    }
    context = here[FAR_AHEAD];
    uint64_t far = context->function ? context->slots[far_word(context->function->shape)] : 0;
    if (far) fetch_targets(follow(far), COUNT_OF(branches));
}
