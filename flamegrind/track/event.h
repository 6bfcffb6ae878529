/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a profile can count. A new event is one id and one row of `events`; whatever observes it
 * calls context_charge or gives it a price (price.h), and merging, zeroing and writing follow. */
#ifndef FLAMEGRIND_EVENT_H
#define FLAMEGRIND_EVENT_H

#include "base/host.h"

typedef enum EventId {
    EVENT_INSTRUCTIONS,
    EVENT_WAIT,
    /* The caches', the branches' and the cycles' each follow one another, in Callgrind's order. */
    EVENT_READS,
    EVENT_WRITES,
    EVENT_FETCH_MISSES,
    EVENT_READ_MISSES,
    EVENT_WRITE_MISSES,
    EVENT_LAST_FETCH_MISSES,
    EVENT_LAST_READ_MISSES,
    EVENT_LAST_WRITE_MISSES,
    EVENT_CONDITIONALS,
    EVENT_CONDITIONAL_MISSES,
    EVENT_COMPUTED,
    EVENT_COMPUTED_MISSES,
    EVENT_CYCLES,
    EVENT_MEMORY_CYCLES,
    EVENT_FETCH_CYCLES,
    EVENT_BRANCH_CYCLES,
    EVENT_DIVISION_CYCLES,
    EVENT_ROOT_CYCLES,
    EVENT_ATOMIC_CYCLES,
    EVENT_SYSTEM_CYCLES,
    EVENT_BULK_CYCLES,
    EVENT_SYSTEM_CALLS,
    EVENT_SYSTEM_TIME,
    EVENT_SYSTEM_CPU_TIME,
    EVENT_ALLOCATIONS,
    EVENT_ALLOCATED,
    EVENT_PEAK,
    EVENT_COUNT
} EventId;

typedef struct Event {
    const char *name, *unit; /* in Flamegrind's records */
    const char *column;      /* in the callgrind body */
    const char *legend;      /* for a column that its readers do not know; else NULL */
    /* From what is charged to `unit`. NULL if they are the same. */
    uint64_t (*convert)(uint64_t amount);
    bool is_recorded;   /* in this run */
    bool is_callgrinds; /* so that a body written as Callgrind would has it */
} Event;

extern Event events[EVENT_COUNT];

static inline uint64_t event_in_unit(EventId event, uint64_t amount) {
    return events[event].convert ? events[event].convert(amount) : amount;
}

/* Its place among the recorded events, by which a profile refers to it. */
unsigned event_number(EventId event);

/* An amount of each event, in its unit. */
typedef struct Cost {
    uint64_t of[EVENT_COUNT];
} Cost;

static inline void cost_add(Cost *sum, const Cost *cost) {
    for (EventId event = 0; event < EVENT_COUNT; event++) sum->of[event] += cost->of[event];
}

#endif
