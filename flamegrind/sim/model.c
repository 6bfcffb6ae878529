/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sim/model.h"

enum { QUARTERS = 4 };
typedef enum Source { FROM_MIDDLE, FROM_LAST, FROM_MEMORY, SOURCES } Source;

/* A miss costs less than its latency, as a processor does other work meanwhile. */
static const struct {
    uint16_t quarter_cycles[WORK_KINDS];
    uint16_t miss[ACCESS_KINDS][SOURCES], foreseen_miss[SOURCES];
    uint16_t misprediction, bulk_start, bulk_write;
} model = {
    .quarter_cycles = {[WORK_PLAIN] = 1,
                       [WORK_MEMORY] = 2,
                       [WORK_MULTIPLY] = 4,
                       [WORK_BRANCH] = 2,
                       [WORK_CALL] = 4,
                       [WORK_REAL_DIVISION] = 10 * QUARTERS,
                       [WORK_DIVISION] = 15 * QUARTERS,
                       [WORK_SQUARE_ROOT] = 15 * QUARTERS,
                       [WORK_ATOMIC] = 18 * QUARTERS,
                       [WORK_SYSTEM_CALL] = 300 * QUARTERS},
    .miss =
        {[ACCESS_FETCH] = {4, 30, 150}, [ACCESS_READ] = {5, 45, 250}, [ACCESS_WRITE] = {2, 15, 80}},
    .foreseen_miss = {1, 2, 12},
    .misprediction = 16,
    .bulk_start = 20,
    .bulk_write = 1,
};

const Geometry middle_geometry = {1 << 20, 8, 64};

PriceId price_of_effort(Effort effort, unsigned *owed) {
    static const EventId causes[WORK_KINDS] = {[WORK_REAL_DIVISION] = EVENT_DIVISION_CYCLES,
                                               [WORK_DIVISION] = EVENT_DIVISION_CYCLES,
                                               [WORK_SQUARE_ROOT] = EVENT_ROOT_CYCLES,
                                               [WORK_ATOMIC] = EVENT_ATOMIC_CYCLES,
                                               [WORK_SYSTEM_CALL] = EVENT_SYSTEM_CYCLES};
    Cost cost = {.of = {[EVENT_READS] = effort.reads,
                        [EVENT_WRITES] = effort.writes,
                        [EVENT_CONDITIONALS] = effort.is_conditional,
                        [EVENT_COMPUTED] = effort.is_computed}};
    *owed += model.quarter_cycles[effort.work];
    uint64_t cycles = cost.of[EVENT_CYCLES] = *owed / QUARTERS;
    *owed %= QUARTERS;
    if (causes[effort.work]) cost.of[causes[effort.work]] = cycles;
    return price_of(&cost);
}

static PriceId price_of_miss(Access access, unsigned kind) {
    static const struct {
        EventId first, last, cause;
    } counted[] = {
        [ACCESS_FETCH] = {EVENT_FETCH_MISSES, EVENT_LAST_FETCH_MISSES, EVENT_FETCH_CYCLES},
        [ACCESS_READ] = {EVENT_READ_MISSES, EVENT_LAST_READ_MISSES, EVENT_MEMORY_CYCLES},
        [ACCESS_WRITE] = {EVENT_WRITE_MISSES, EVENT_LAST_WRITE_MISSES, EVENT_MEMORY_CYCLES},
    };
    Source source = !(kind & MISSED_MIDDLE) ? FROM_MIDDLE
                    : kind & MISSED_LAST    ? FROM_MEMORY
                                            : FROM_LAST;
    Cost cost = {0};
    cost.of[counted[access].first] = 1;
    cost.of[counted[access].last] = (kind & MISSED_LAST) != 0;
    cost.of[EVENT_CYCLES] = cost.of[counted[access].cause] =
        kind & WAS_FORESEEN ? model.foreseen_miss[source] : model.miss[access][source];
    return price_of(&cost);
}

static PriceId price_of_misprediction(EventId event) {
    Cost cost = {0};
    cost.of[event] = 1;
    cost.of[EVENT_CYCLES] = cost.of[EVENT_BRANCH_CYCLES] = model.misprediction;
    return price_of(&cost);
}

static PriceId price_of_bulk(unsigned writes, unsigned cycles) {
    return price_of(&(Cost){
        .of = {[EVENT_WRITES] = writes, [EVENT_CYCLES] = cycles, [EVENT_BULK_CYCLES] = cycles}});
}

MishapPrices mishap_prices(void) {
    MishapPrices prices = {0};
    for (Access access = 0; access < ACCESS_KINDS; access++)
        for (unsigned kind = 0; kind < MISS_KINDS; kind++)
            prices.miss[access][kind] = price_of_miss(access, kind);
    prices.conditional_miss = price_of_misprediction(EVENT_CONDITIONAL_MISSES);
    prices.computed_miss = price_of_misprediction(EVENT_COMPUTED_MISSES);
    prices.access[ACCESS_READ] = price_of(&(Cost){.of[EVENT_READS] = 1});
    prices.access[ACCESS_WRITE] = price_of(&(Cost){.of[EVENT_WRITES] = 1});
    prices.conditional = price_of(&(Cost){.of[EVENT_CONDITIONALS] = 1});
    prices.bulk_end = price_of_bulk(0, model.bulk_start);
    prices.bulk_write = price_of_bulk(1, model.bulk_write);
    return prices;
}
