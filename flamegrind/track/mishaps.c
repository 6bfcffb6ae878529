/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/mishaps.h"

#include "track/budget.h"
#include "track/shorten.h"

enum { MOST_COUNTED = (1 << MISHAP_COUNT_BITS) - 1, FIRST_CAPACITY = 4 };

/* The word with this offset and price, or the free one where it belongs. */
static uint64_t *place_of(Mishaps *mishaps, uint64_t key) {
    uint32_t mask = mishaps->capacity - 1,
             at = (uint32_t)((key >> MISHAP_COUNT_BITS) * 0x9E3779B97F4A7C15u >> 40);
    for (;; at++) {
        uint64_t *word = &mishaps->words[at & mask];
        if (!*word || (*word ^ key) <= MOST_COUNTED) return word;
    }
}

/* A table that was outgrown serves the next context that needs one of its size. */
static Mishaps **spare_of(Tree *tree, uint32_t capacity) {
    return &tree->spare_mishaps[__builtin_ctz(capacity / FIRST_CAPACITY) %
                                COUNT_OF(tree->spare_mishaps)];
}

static Mishaps *new_table(Tree *tree, uint32_t capacity) {
    Mishaps **spare = spare_of(tree, capacity), *mishaps = *spare;
    if (mishaps && mishaps->capacity == capacity) {
        *spare = (Mishaps *)(uintptr_t)mishaps->words[0];
        for (uint32_t i = 0; i < capacity; i++) mishaps->words[i] = 0;
    } else {
        mishaps = tree_take(tree, sizeof *mishaps + capacity * sizeof *mishaps->words);
    }
    *mishaps = (Mishaps){.capacity = capacity};
    return mishaps;
}

static void grow(Tree *tree, Context *context) {
    Mishaps *old = mishaps_of(context);
    Mishaps *larger = new_table(tree, old ? 2 * old->capacity : FIRST_CAPACITY);
    EACH_MISHAP(word, context) if (*word) * place_of(larger, *word) = *word;
    context->slots[MISHAPS_SLOT] = (uintptr_t)larger;
    if (!old) return;
    larger->used = old->used;
    old->words[0] = (uintptr_t)*spare_of(tree, old->capacity);
    *spare_of(tree, old->capacity) = old;
}

static void charge(Tree *tree, Context *context, int64_t offset, PriceId price, uint64_t count) {
    Cost cost = {0};
    cost_add_price(&cost, price, count);
    for (EventId event = 0; event < EVENT_COUNT; event++)
        if (cost.of[event])
            context_charge(tree, context, site_at(context->function, offset), event,
                           cost.of[event]);
}

static bool is_full(const Mishaps *mishaps) {
    return !mishaps || mishaps->used >= mishaps->capacity / 4 * 3;
}

static __attribute__((noinline)) void add_slowly(Tree *tree, Context *context, int64_t offset,
                                                 PriceId price, uint32_t count, uint64_t key) {
    if (offset != (int32_t)offset || price >> MISHAP_PRICE_BITS) {
        charge(tree, context, offset, price, count);
        return;
    }
    Mishaps *mishaps = mishaps_of(context);
    if (is_full(mishaps) && !(mishaps && *place_of(mishaps, key))) {
        if (!budget_allows_counters())
            context = context_past_budget(tree, context->function, context->is_muted);
        if (is_full(mishaps_of(context))) grow(tree, context);
        mishaps = mishaps_of(context);
    }
    uint64_t *word = place_of(mishaps, key), sum = (uint64_t)mishap_in(*word).count + count;
    mishaps->used += !*word;
    *word = key + (sum <= MOST_COUNTED ? sum : 0);
    if (sum > MOST_COUNTED) charge(tree, context, offset, price, sum);
}

void mishaps_add(Tree *tree, Context *context, int64_t offset, PriceId price, uint32_t count) {
    uint64_t key = (uint64_t)offset << 32 | (uint64_t)price << MISHAP_COUNT_BITS;
    Mishaps *mishaps = (Mishaps *)(uintptr_t)context->slots[MISHAPS_SLOT];
    if (mishaps && offset == (int32_t)offset && !(price >> MISHAP_PRICE_BITS)) {
        uint64_t *word = place_of(mishaps, key);
        if (*word && (*word & MOST_COUNTED) + count <= MOST_COUNTED) {
            *word += count;
            return;
        }
    }
    add_slowly(tree, context, offset, price, count, key);
}

void mishaps_zero(Context *context) {
    EACH_MISHAP(word, context) *word &= ~(uint64_t)MOST_COUNTED;
}
