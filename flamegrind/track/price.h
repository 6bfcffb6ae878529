/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What one instruction, or one mishap, costs in the simulated events. A run has few different
 * prices, so each is kept once and known by its number. Counts are multiplied out when writing. */
#ifndef FLAMEGRIND_PRICE_H
#define FLAMEGRIND_PRICE_H

#include "base/list.h"
#include "track/event.h"

/* 0 costs nothing. */
typedef uint16_t PriceId;

/* The events in which it is not 0. */
typedef struct Price {
    uint8_t count;
    uint8_t events[EVENT_COUNT];
    uint32_t amounts[EVENT_COUNT];
} Price;

typedef LIST(Price) PriceList;
/* Price 1 is the first. */
extern PriceList all_prices;

/* Events that are not recorded are left out. */
PriceId price_of(const Cost *cost);

static inline void cost_add_price(Cost *sum, PriceId id, uint64_t times) {
    if (!id) return;
    const Price *price = &all_prices.items[id - 1];
    for (unsigned i = 0; i < price->count; i++)
        sum->of[price->events[i]] += times * price->amounts[i];
}

#endif
