/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The simulated events, as a profile stores them. An instruction has a price, which it pays each
 * time it runs, and a mishap such as a cache miss has one too; each event says what a price costs
 * in it. Multiplied out for all events, that would be ten times the rest of a profile, so it is
 * done for one event at a time. */
#ifndef FLAMEGRIND_MODEL_PRICING_H
#define FLAMEGRIND_MODEL_PRICING_H

#include "util/memory.h"

/* `point` is the block that stands for one instruction. */
typedef struct {
    Id point, price;
} Priced;

typedef struct {
    Priced at;
    uint32_t count;
    Id stack;
} Mishap;

typedef struct {
    Id price_count;
    ARRAY(Priced) instructions; /* those that cost anything, by block */
    Ids ends;                   /* of each block's instructions; later blocks have none */
    ARRAY(Mishap) mishaps;      /* in the order of their stacks */
} Pricing;

/* Declares `priced`, a pointer to each of a block's priced instructions in turn. */
#define each_priced(priced, pricing, block)                                                        \
    if ((block) < (pricing)->ends.count)                                                           \
        for (const Priced *priced =                                                                \
                 (pricing)->instructions.at + ((block) ? (pricing)->ends.at[(block)-1] : 0);       \
             priced < (pricing)->instructions.at + (pricing)->ends.at[block]; priced++)

void pricing_free(Pricing *pricing);

#endif
