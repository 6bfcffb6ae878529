/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The events of one part of a file, ours or foreign, and their checked sums. */
#ifndef FLAMEGRIND_READ_EVENTS_H
#define FLAMEGRIND_READ_EVENTS_H

#include "model/limits.h"
#include "model/profile.h"
#include "read/cursor.h"

typedef struct {
    size_t count;
    Id ids[LIMIT_EVENTS];
    Cost sums[LIMIT_EVENTS];
} PartEvents;

void part_events_add(PartEvents *events, Profile *profile, const Cursor *cursor, const char *name,
                     const char *unit);

_Noreturn void total_too_large(const Cursor *cursor);

/* Adds count times weight to the sum of the part's event number `index`. */
static inline void part_events_count(PartEvents *events, const Cursor *cursor, size_t index,
                                     uint64_t count, uint32_t weight) {
    Cost cost;
    if (__builtin_mul_overflow(count, weight, &cost) || cost > LIMIT_TOTAL - events->sums[index])
        total_too_large(cursor);
    events->sums[index] += cost;
}

/* Adds the sums to the profile's totals. Fails where the part cannot be summed with the others. */
void part_events_finish(const PartEvents *events, Profile *profile, const Cursor *cursor);

#endif
