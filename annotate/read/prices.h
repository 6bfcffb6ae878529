/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The records of the simulated events: `#:price`, `#:p` and `#:m`. Each function reads the rest of
 * its record from the cursor, and fails through it. */
#ifndef FLAMEGRIND_READ_PRICES_H
#define FLAMEGRIND_READ_PRICES_H

#include "read/events.h"

/* What a part has said so far. */
typedef struct {
    Profile *profile;
    Cursor *cursor;
    PartEvents *events;
    Id first_price, first_stack, first_block;
    size_t first_mishap;
    Ids stated; /* the prices of the part's instructions, block by block */
    Ids blocks; /* those blocks */
} PartPrices;

PartPrices part_prices_new(Profile *profile, Cursor *cursor, PartEvents *events);
void part_prices_free(PartPrices *prices);

void read_price(PartPrices *prices);
/* `block` is that of the record before, or NONE. */
void read_block_prices(PartPrices *prices, Id block);
void read_mishaps(PartPrices *prices);

/* Gives the profile the blocks' prices, and adds all that was paid to the part's sums. */
void part_prices_finish(PartPrices *prices);

#endif
