/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "model/event.h"

#include <string.h>
#include <strings.h>

static const struct {
    const char *unit;
    Measure measures;
    Numeral (*print)(Cost);
} units[] = {
    {"instructions", MEASURES_INSTRUCTIONS, grouped},
    {"us", MEASURES_TIME, duration},
};

static const struct {
    const char *name, *alias, *noun, *after_total;
    bool idle;
} known_events[] = {
    {"instructions", "Ir", "instructions", "instructions", false},
    {"cpu", NULL, "CPU time", "of CPU time", false},
    {"wait", NULL, "waiting", "of waiting", true},
};

Event event_described(const char *name, const char *unit) {
    Event event = {.name = name, .unit = unit, .print = grouped, .noun = name};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcmp(unit, units[i].unit) != 0) continue;
        event.measures = units[i].measures;
        event.print = units[i].print;
    }
    event.title = event.after_total = event.measures == MEASURES_INSTRUCTIONS ? unit : name;
    for (size_t i = 0; i < COUNT_OF(known_events); i++) {
        if (strcmp(name, known_events[i].name) != 0) continue;
        event.noun = known_events[i].noun;
        event.after_total = known_events[i].after_total;
        event.idle = known_events[i].idle;
    }
    return event;
}

static const char *usual_name(const char *name) {
    for (size_t i = 0; i < COUNT_OF(known_events); i++)
        if (known_events[i].alias && strcasecmp(name, known_events[i].alias) == 0)
            return known_events[i].name;
    return name;
}

bool event_is_called(const Event *event, const char *name) {
    return strcasecmp(usual_name(event->name), usual_name(name)) == 0;
}
