/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sim/machine.h"

#include "sim/predictor.h"
#include "sim/prefetcher.h"
#include "track/code.h"

Simulation simulation;

static const Geometry usual_geometries[LEVELS] = {
    [LEVEL_I1] = {32 << 10, 8, 64}, [LEVEL_D1] = {32 << 10, 8, 64}, [LEVEL_LL] = {8 << 20, 16, 64}};

static void record(EventId first, EventId last) {
    for (EventId event = first; event <= last; event++) events[event].is_recorded = true;
}

void simulation_start(void) {
    if (simulation.has_cycles) {
        simulation.has_caches = simulation.has_branches = true;
        record(EVENT_CYCLES, EVENT_BULK_CYCLES);
        cache_start(&simulation.middle, middle_geometry);
    }
    if (simulation.has_caches) {
        record(EVENT_READS, EVENT_LAST_WRITE_MISSES);
        for (Level level = 0; level < LEVELS; level++) {
            Geometry asked = simulation.geometries[level];
            cache_start(&simulation.caches[level], asked.size ? asked : usual_geometries[level]);
        }
    }
    if (simulation.has_branches) {
        record(EVENT_CONDITIONALS, EVENT_COMPUTED_MISSES);
        predictor_start();
    }
    code_is_priced = is_simulating();
    if (code_is_priced) simulation.prices = mishap_prices();
}

void simulation_empty_caches(void) {
    if (!simulation.has_caches) return;
    for (Level level = 0; level < LEVELS; level++) cache_empty(&simulation.caches[level]);
    cache_empty(&simulation.middle);
}

unsigned simulation_longest_access(void) {
    unsigned shortest = UINT8_MAX;
    for (Level level = 0; level < LEVELS; level++)
        if (simulation.caches[level].geometry.line_size < shortest)
            shortest = simulation.caches[level].geometry.line_size;
    return shortest;
}

PriceId simulation_miss(Access access, Address instruction, Address address, unsigned size) {
    unsigned kind = cache_misses(&simulation.caches[LEVEL_LL], address, size) ? MISSED_LAST : 0;
    if (simulation.has_cycles) {
        if (cache_misses(&simulation.middle, address, size)) kind |= MISSED_MIDDLE;
        if (prefetcher_foresees(instruction, address)) kind |= WAS_FORESEEN;
    }
    return simulation.prices.miss[access][kind];
}
