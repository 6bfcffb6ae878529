/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the block counts do not imply, such as cache misses: how often each instruction of a context
 * paid each price. There may be millions, so each is one word in a small hash table of the
 * context's own:
 *
 *     | offset in the function, 32 bits | price, 8 bits | count, 24 bits |
 *
 * What does not fit in a word becomes an ordinary charge. */
#ifndef FLAMEGRIND_MISHAPS_H
#define FLAMEGRIND_MISHAPS_H

#include "track/context.h"

enum { MISHAP_COUNT_BITS = 24, MISHAP_PRICE_BITS = 8 };

typedef struct Mishaps {
    uint32_t capacity, used;
    uint64_t words[]; /* 0 where free */
} Mishaps;

typedef struct Mishap {
    int32_t offset;
    PriceId price;
    uint32_t count;
} Mishap;

static inline Mishap mishap_in(uint64_t word) {
    return (Mishap){(int32_t)(word >> 32),
                    word >> MISHAP_COUNT_BITS & ((1 << MISHAP_PRICE_BITS) - 1),
                    word & ((1 << MISHAP_COUNT_BITS) - 1)};
}

/* NULL if it has none. */
static inline Mishaps *mishaps_of(const Context *context) {
    return code_is_priced && context->function ? (Mishaps *)(uintptr_t)context->slots[MISHAPS_SLOT]
                                               : NULL;
}

/* Declares `word`, a pointer to each of a context's words in turn. Their counts may be 0. */
#define EACH_MISHAP(word, context)                                                                 \
    for (uint64_t *word = mishaps_of(context) ? mishaps_of(context)->words : NULL,                 \
                  *word##_end = word ? word + mishaps_of(context)->capacity : NULL;                \
         word != word##_end; word++)

void mishaps_add(Tree *tree, Context *context, int64_t offset, PriceId price, uint32_t count);
void mishaps_zero(Context *context);

#endif
