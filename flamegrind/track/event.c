/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/event.h"

Event events[EVENT_COUNT] = {
    [EVENT_INSTRUCTIONS] = {.name = "instructions",
                            .unit = "instructions",
                            .column = "Ir",
                            .is_recorded = true,
                            .is_callgrinds = true},
    [EVENT_WAIT] = {.name = "wait",
                    .unit = "us",
                    .column = "Wait",
                    .legend = "Blocked in system calls (us)",
                    .convert = host_microseconds,
                    .is_recorded = true},
};

unsigned event_number(EventId event) {
    unsigned number = 0;
    for (EventId earlier = 0; earlier < event; earlier++) number += events[earlier].is_recorded;
    return number;
}
