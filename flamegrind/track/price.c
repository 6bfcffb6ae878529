/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/price.h"

#include "base/table.h"

PriceList all_prices;

static bool is_same(const Price *one, const Price *other) {
    bool same = one->count == other->count;
    for (unsigned i = 0; same && i < one->count; i++)
        same = one->events[i] == other->events[i] && one->amounts[i] == other->amounts[i];
    return same;
}

PriceId price_of(const Cost *cost) {
    static Table numbers;
    Price price;
    price.count = 0;
    uint64_t key = 0;
    for (EventId event = 0; event < EVENT_COUNT; event++) {
        if (!cost->of[event] || !events[event].is_recorded) continue;
        price.events[price.count] = (uint8_t)event;
        price.amounts[price.count++] = (uint32_t)cost->of[event];
        key = hash_mix(key, cost->of[event] << 8 | event);
    }
    if (!price.count) return 0;
    for (uintptr_t known; (known = (uintptr_t)table_get(&numbers, key, 0)); key++)
        if (is_same(&all_prices.items[known - 1], &price)) return (PriceId)known;
    *LIST_ADD(all_prices) = price;
    table_put(&numbers, key, 0, (void *)all_prices.count);
    return (PriceId)all_prices.count;
}
