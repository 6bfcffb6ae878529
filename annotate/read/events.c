/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "read/events.h"

#include "model/build.h"

void part_events_add(PartEvents *events, Profile *profile, const Cursor *cursor, const char *name,
                     const char *unit) {
    Id id = add_event(profile, name, unit);
    if (events->count == LIMIT_EVENTS || id >= LIMIT_EVENTS)
        cursor_fail(cursor, "the number of events passes the limit of %d", LIMIT_EVENTS);
    events->ids[events->count++] = id;
}

void total_too_large(const Cursor *cursor) {
    cursor_fail(cursor, "the total cost passes the limit of 63 bits; the file is damaged");
}

void part_events_finish(const PartEvents *events, Profile *profile, const Cursor *cursor) {
    bool has_first = false;
    for (size_t i = 0; i < events->count; i++) {
        Event *event = &profile->events.at[events->ids[i]];
        if (events->sums[i] > LIMIT_TOTAL - event->total) total_too_large(cursor);
        event->parts++;
        event->total += events->sums[i];
        has_first |= events->ids[i] == 0;
    }
    if (!events->count) cursor_fail(cursor, "the part names no event; the file is damaged");
    if (has_first) return;
    refuse(cursor->error,
           "%s: it measures %s and %s measures %s, so they cannot be summed; read each alone",
           cursor->path, profile->events.at[events->ids[0]].name, profile->inputs.at[0].path,
           main_event(profile)->name);
    cursor_give_up(cursor);
}
