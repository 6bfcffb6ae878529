/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/counters.h"

enum { PAGE_BITS = 3, BRANCHES = 8 };

/* The tables under each entry of the first table, as the bits of slot number that each consumes.
 * Early slots have short chains, and a huge function still needs no huge table. */
typedef struct Branch {
    unsigned depth;
    uint8_t bits[4];
} Branch;

static const Branch branches[BRANCHES] = {
    {1, {PAGE_BITS}},    {1, {PAGE_BITS}},    {1, {PAGE_BITS}},       {1, {PAGE_BITS}},
    {2, {3, PAGE_BITS}}, {2, {5, PAGE_BITS}}, {3, {5, 5, PAGE_BITS}}, {4, {8, 8, 8, PAGE_BITS}},
};

uint64_t nowhere[256];

static uint64_t *follow(uint64_t link) {
    return (uint64_t *)((uintptr_t)nowhere + link);
}

/* How many slots lie under one table at `level` of a branch. */
static uint32_t reach(const Branch *branch, unsigned level) {
    unsigned bits = 0;
    for (; level < branch->depth; level++) bits += branch->bits[level];
    return 1u << bits;
}

SlotPath slot_path(const Function *function, uint32_t slot) {
    uint32_t rest = slot - function->inline_slots;
    uint16_t first = 0;
    while (first < BRANCHES - 1 && rest >= reach(&branches[first], 0))
        rest -= reach(&branches[first++], 0);

    const Branch *branch = &branches[first];
    SlotPath path = {.length = branch->depth + 1, .indexes = {first}};
    for (unsigned level = branch->depth; level > 0; level--) {
        path.indexes[level] = (uint16_t)(rest & ((1u << branch->bits[level - 1]) - 1));
        rest >>= branch->bits[level - 1];
    }
    return path;
}

/* Makes missing links only if given a tree. */
static uint64_t *walk(Tree *tree, Context *context, uint32_t slot) {
    if (slot < context->function->inline_slots) return &context->slots[slot];
    SlotPath path = slot_path(context->function, slot);
    uint64_t *word = &context->pages;
    for (unsigned level = 0; level < path.length; level++) {
        if (!*word) {
            if (!tree) return NULL;
            size_t words = level ? 1u << branches[path.indexes[0]].bits[level - 1] : BRANCHES;
            *word = (uintptr_t)tree_take(tree, words * sizeof *word) - (uintptr_t)nowhere;
        }
        word = follow(*word) + path.indexes[level];
    }
    return word;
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
    uint32_t step = reach(branch, level + 1);
    for (uint32_t i = 0; i < size; i++)
        if (table[i]) visit_table(visit, branch, level + 1, first + i * step, follow(table[i]));
}

void counters_visit(Context *context, CounterVisitor *visitor, void *state) {
    const Function *function = context->function;
    if (!function || !function->slots.count) return;
    Visit visit = {visitor, state, (uint32_t)function->slots.count};
    visit_words(&visit, 0, context->slots, function->inline_slots);
    if (!context->pages) return;

    const uint64_t *table = follow(context->pages);
    uint32_t first = function->inline_slots;
    for (unsigned i = 0; i < BRANCHES && first < visit.slot_count; i++) {
        if (table[i]) visit_table(&visit, &branches[i], 0, first, follow(table[i]));
        first += reach(&branches[i], 0);
    }
}
