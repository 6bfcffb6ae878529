/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "read/prices.h"

#include "model/build.h"

PartPrices part_prices_new(Profile *profile, Cursor *cursor, PartEvents *events) {
    Pricing before = profile->events.count ? main_event(profile)->pricing : (Pricing){0};
    return (PartPrices){.profile = profile,
                        .cursor = cursor,
                        .events = events,
                        .first_price = before.price_count,
                        .first_stack = profile->stacks.count,
                        .first_block = profile->blocks.count,
                        .first_mishap = before.mishaps.count};
}

void part_prices_free(PartPrices *prices) {
    free_each(prices->stated.at, prices->blocks.at);
}

static Pricing *pricing_of(const PartPrices *prices) {
    if (!prices->events->count)
        cursor_fail(prices->cursor, "prices precede \"#:event\"; the file is damaged");
    return &prices->profile->events.at[0].pricing;
}

static uint32_t take_below(Cursor *cursor, uint64_t limit, const char *what) {
    uint64_t number = cursor_number(cursor);
    if (number >= limit) cursor_fail(cursor, "%s is too large; the file is damaged", what);
    return (uint32_t)number;
}

void read_price(PartPrices *prices) {
    Cursor *cursor = prices->cursor;
    Id price = pricing_of(prices)->price_count++;
    while (cursor_more(cursor)) {
        Id event =
            prices->events->ids[take_below(cursor, prices->events->count, "an event's number")];
        if (!event || event == prices->events->ids[0])
            cursor_fail(cursor, "the first event has a price; the file is damaged");
        Ids *amounts = &prices->profile->events.at[event].amounts;
        while (amounts->count <= price) array_push(amounts, 0);
        amounts->at[price] = take_below(cursor, UINT32_MAX, "an amount");
    }
}

/* NONE for price 0, which costs nothing. */
static Id take_price(PartPrices *prices) {
    Id known = pricing_of(prices)->price_count - prices->first_price;
    Id number = take_below(prices->cursor, known + 1ULL, "a price's number");
    return number ? prices->first_price + number - 1 : NONE;
}

void read_block_prices(PartPrices *prices, Id block) {
    if (block == NONE || (prices->blocks.count && array_last(&prices->blocks) >= block))
        cursor_fail(prices->cursor, "the prices follow no block; the file is damaged");
    array_push(&prices->blocks, block);
    for (const char *size = prices->profile->blocks.at[block].lengths; *size; size++)
        array_push(&prices->stated, take_price(prices));
}

void read_mishaps(PartPrices *prices) {
    Profile *profile = prices->profile;
    Cursor *cursor = prices->cursor;
    if (profile->stacks.count == prices->first_stack)
        cursor_fail(cursor, "the record precedes every context; the file is damaged");
    Mishap mishap = {.stack = profile->stacks.count - 1};
    while (cursor_more(cursor)) {
        mishap.at.point =
            add_point(profile, array_last(&profile->stacks).code, cursor_offset(cursor));
        mishap.at.price = take_price(prices);
        mishap.count = take_below(cursor, UINT32_MAX, "a count");
        if (mishap.at.price != NONE && mishap.count)
            array_push(&pricing_of(prices)->mishaps, mishap);
    }
}

/* Only now, as points are blocks too, and may not come between a function's own. */
static void price_instructions(PartPrices *prices) {
    Profile *profile = prices->profile;
    Pricing *pricing = pricing_of(prices);
    const Id *price = prices->stated.at;
    array_each(id, &prices->blocks) {
        Block block = profile->blocks.at[*id];
        while (pricing->ends.count < *id)
            array_push(&pricing->ends, (Id)pricing->instructions.count);
        for (const char *size = block.lengths; *size; block.offset += *size++, price++)
            if (*price != NONE)
                array_push(&pricing->instructions,
                           (Priced){add_point(profile, block.code, block.offset), *price});
        array_push(&pricing->ends, (Id)pricing->instructions.count);
    }
}

/* The times that each of the part's prices was paid. No sum can wrap: the instructions are within
 * their limit, and the mishaps' counts have 32 bits. */
static uint64_t *count_payments(const PartPrices *prices) {
    const Profile *profile = prices->profile;
    const Pricing *pricing = pricing_of(prices);
    const Tallies *executions = &main_event(profile)->costs;
    uint64_t *times = allocate(pricing->price_count, sizeof *times);
    for (size_t i = executions->tallies.count;
         i-- && executions->tallies.at[i].block >= prices->first_block;) {
        Tally tally = executions->tallies.at[i];
        each_priced(priced, pricing, tally.block) times[priced->price] += tally.count;
    }
    for (size_t i = prices->first_mishap; i < pricing->mishaps.count; i++)
        times[pricing->mishaps.at[i].at.price] += pricing->mishaps.at[i].count;
    return times;
}

void part_prices_finish(PartPrices *prices) {
    const Profile *profile = prices->profile;
    if (!prices->events->count || pricing_of(prices)->price_count == prices->first_price) return;
    price_instructions(prices);
    uint64_t *times = count_payments(prices);
    for (size_t i = 0; i < prices->events->count; i++) {
        const Ids *amounts = &profile->events.at[prices->events->ids[i]].amounts;
        for (Id price = prices->first_price; price < amounts->count; price++)
            part_events_count(prices->events, prices->cursor, i, times[price], amounts->at[price]);
    }
    free(times);
}
