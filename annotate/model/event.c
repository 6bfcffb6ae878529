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
    {"bytes", MEASURES_COUNT, byte_count},
};

#define COUNTED(event, words, needs)                                                               \
    { event, .noun = (words), .after_total = (words), .option = (needs) }
#define ESTIMATED(event, words)                                                                    \
    {                                                                                              \
        event, .noun = (words), .after_total = (words), .option = "--cycles=yes",                  \
               .is_estimate = true                                                                 \
    }

static const struct {
    const char *name, *alias, *noun, *after_total, *option;
    bool idle, is_estimate;
} known_events[] = {
    {"instructions", .alias = "Ir", .noun = "instructions", .after_total = "instructions"},
    {"cpu", .noun = "CPU time", .after_total = "of CPU time"},
    {"wait", .noun = "waiting", .after_total = "of waiting", .idle = true},
    COUNTED("Dr", "data reads", "--cache-sim=yes"),
    COUNTED("Dw", "data writes", "--cache-sim=yes"),
    COUNTED("I1mr", "I1 cache misses", "--cache-sim=yes"),
    COUNTED("D1mr", "D1 read misses", "--cache-sim=yes"),
    COUNTED("D1mw", "D1 write misses", "--cache-sim=yes"),
    COUNTED("ILmr", "last-level instruction misses", "--cache-sim=yes"),
    COUNTED("DLmr", "last-level read misses", "--cache-sim=yes"),
    COUNTED("DLmw", "last-level write misses", "--cache-sim=yes"),
    COUNTED("Bc", "conditional branches", "--branch-sim=yes"),
    COUNTED("Bcm", "mispredicted conditional branches", "--branch-sim=yes"),
    COUNTED("Bi", "indirect branches", "--branch-sim=yes"),
    COUNTED("Bim", "mispredicted indirect branches", "--branch-sim=yes"),
    COUNTED("allocations", "allocations", "--heap=yes"),
    {"allocated", .noun = "bytes allocated", .after_total = "allocated", .option = "--heap=yes"},
    {"peak", .noun = "bytes at the peak", .after_total = "live at the heap's peak",
     .option = "--heap=yes"},
    ESTIMATED("cycles", "estimated cycles"),
    ESTIMATED("memory-cycles", "estimated cycles waiting for memory"),
    ESTIMATED("fetch-cycles", "estimated cycles waiting for code"),
    ESTIMATED("branch-cycles", "estimated cycles lost to mispredictions"),
    ESTIMATED("division-cycles", "estimated cycles in divisions"),
    ESTIMATED("root-cycles", "estimated cycles in square roots"),
    ESTIMATED("atomic-cycles", "estimated cycles in atomic instructions"),
    ESTIMATED("syscall-cycles", "estimated cycles entering the kernel"),
    ESTIMATED("rep-cycles", "estimated cycles in rep copies and fills"),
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
        event.is_estimate = known_events[i].is_estimate;
        event.option = known_events[i].option;
    }
    return event;
}

static bool is_in_bytes(const Event *event) {
    return strcmp(event->unit, "bytes") == 0;
}

const char *event_exported_unit(const Event *event, const char *otherwise) {
    if (event->measures == MEASURES_TIME) return "microseconds";
    return is_in_bytes(event) ? "bytes" : otherwise;
}

const char *event_after_cost(const Event *event) {
    return is_in_bytes(event) ? event->after_total : event->noun;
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

const char *option_that_records(const char *name) {
    for (size_t i = 0; i < COUNT_OF(known_events); i++)
        if (strcasecmp(name, known_events[i].name) == 0) return known_events[i].option;
    return NULL;
}
