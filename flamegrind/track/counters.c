/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/counters.h"

enum { LEAF_BITS = 3, BRANCHES = 8 };

/* The tables under each entry of the first table, as the bits of slot number that each consumes.
 * Early slots have short chains, and a huge function still needs no huge table. */
typedef struct Branch {
    uint32_t first; /* the slots before it, after the inline ones */
    unsigned depth;
    uint8_t bits[4];
} Branch;

static const Branch branches[BRANCHES] = {
    {0, 1, {LEAF_BITS}},         {8, 1, {LEAF_BITS}},
    {16, 1, {LEAF_BITS}},        {24, 1, {LEAF_BITS}},
    {32, 2, {3, LEAF_BITS}},     {96, 2, {5, LEAF_BITS}},
    {352, 3, {5, 5, LEAF_BITS}}, {8544, 4, {8, 8, 8, LEAF_BITS}},
};

uint64_t nowhere[256];

static uint64_t *follow(uint64_t link) {
    return (uint64_t *)((uintptr_t)nowhere + link);
}

/* How many bits of a slot's number the tables from `level` down consume. */
static unsigned bits_from(const Branch *branch, unsigned level) {
    unsigned bits = 0;
    for (; level < branch->depth; level++) bits += branch->bits[level];
    return bits;
}

static unsigned branch_of(uint32_t outer_slot) {
    unsigned index = 0;
    for (unsigned i = 1; i < BRANCHES; i++) index += outer_slot >= branches[i].first;
    return index;
}

/* The index to take in the table at `level`, for a slot counted from the branch's first. */
static uint32_t index_at(const Branch *branch, unsigned level, uint32_t slot) {
    return slot >> bits_from(branch, level + 1) & ((1u << branch->bits[level]) - 1);
}

SlotPath slot_path(const Function *function, uint32_t slot) {
    slot -= function->inline_slots;
    const Branch *branch = &branches[branch_of(slot)];
    SlotPath path = {.length = branch->depth + 1, .indexes = {(uint16_t)(branch - branches)}};
    for (unsigned level = 0; level < branch->depth; level++)
        path.indexes[level + 1] = (uint16_t)index_at(branch, level, slot - branch->first);
    return path;
}

/* Makes a missing table only if given a tree. */
static uint64_t *descend(Tree *tree, uint64_t *link, size_t words) {
    if (!*link && tree)
        *link = (uintptr_t)tree_take(tree, words * sizeof *link) - (uintptr_t)nowhere;
    return *link ? follow(*link) : NULL;
}

static uint64_t *walk(Tree *tree, Context *context, uint32_t slot) {
    if (slot < context->function->inline_slots) return &context->slots[slot];
    slot -= context->function->inline_slots;
    const Branch *branch = &branches[branch_of(slot)];
    uint64_t *word = descend(tree, &context->leaves, BRANCHES);
    if (word) word += branch - branches;
    for (unsigned level = 0; word && level < branch->depth; level++) {
        word = descend(tree, word, 1u << branch->bits[level]);
        if (word) word += index_at(branch, level, slot - branch->first);
    }
    return word;
}

void counter_clear_nowhere(const Function *function, uint32_t slot) {
    nowhere[(slot - function->inline_slots) % (1u << LEAF_BITS)] = 0;
}

uint64_t *counter_find(Context *context, uint32_t slot) {
    return walk(NULL, context, slot);
}

uint64_t *counter_make(Tree *tree, Context *context, uint32_t slot) {
    return walk(tree, context, slot);
}

typedef struct Visit {
    CounterVisitor *visit;
    void *state;
    uint32_t slot_count;
} Visit;

static void visit_words(const Visit *visit, uint32_t first, uint64_t *words, uint32_t count) {
    uint32_t left = visit->slot_count - first;
    visit->visit(visit->state, first, words, count < left ? count : left);
}

static void visit_table(const Visit *visit, const Branch *branch, unsigned level, uint32_t first,
                        uint64_t *table) {
    uint32_t size = 1u << branch->bits[level];
    if (level + 1 == branch->depth) {
        visit_words(visit, first, table, size);
        return;
    }
    uint32_t step = 1u << bits_from(branch, level + 1);
    for (uint32_t i = 0; i < size; i++)
        if (table[i]) visit_table(visit, branch, level + 1, first + i * step, follow(table[i]));
}

void counters_visit(Context *context, CounterVisitor *visitor, void *state) {
    const Function *function = context->function;
    if (!function || !function->slots.count) return;
    Visit visit = {visitor, state, (uint32_t)function->slots.count};
    visit_words(&visit, 0, context->slots, function->inline_slots);
    if (!context->leaves) return;

    const uint64_t *table = follow(context->leaves);
    for (unsigned i = 0; i < BRANCHES; i++)
        if (table[i])
            visit_table(&visit, &branches[i], 0, function->inline_slots + branches[i].first,
                        follow(table[i]));
}
