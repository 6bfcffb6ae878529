/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What was measured. Views learn how to word and print an event from its description, never from
 * its name or position. */
#ifndef FLAMEGRIND_MODEL_EVENT_H
#define FLAMEGRIND_MODEL_EVENT_H

#include "model/pricing.h"
#include "util/number.h"

typedef uint64_t Cost;

typedef struct __attribute__((packed)) {
    Id block;
    uint64_t count;
} Tally;

/* Stack s has the tallies from first[s] up to first[s + 1]. */
typedef struct {
    ARRAY(Tally) tallies;
    Ids first;
} Tallies;

typedef struct {
    Id stack;
    Tally tally;
} LooseTally;

/* A call as a foreign file states it. Within a cycle its cost may count the same work twice. */
typedef struct {
    Id site, callee; /* the callee is code */
    Cost cost;
    bool in_cycle;
} StatedCall;

/* Declares `tally`, a pointer to each of a stack's tallies in turn. */
#define each_tally(tally, costs, stack)                                                            \
    for (const Tally *tally = (costs)->tallies.at + (costs)->first.at[stack],                      \
                     *tally##_end = (costs)->tallies.at + (costs)->first.at[(stack) + 1];          \
         tally < tally##_end; tally++)

typedef enum { MEASURES_COUNT, MEASURES_INSTRUCTIONS, MEASURES_TIME } Measure;

typedef struct {
    const char
        *name; /* as the profile has it: instructions, wait, cpu, or a foreign one such as Ir */
    const char *unit; /* as the profile has it: instructions, us, or empty where unknown */

    /* Its description, from event_described(). */
    Measure measures;        /* time is in microseconds */
    Numeral (*print)(Cost);  /* 1,234,567 or 12.3 ms */
    const char *title;       /* of a column: "cpu" */
    const char *noun;        /* "CPU time" */
    const char *after_total; /* "of CPU time" */
    bool idle;               /* it passes while the thread does not run */
    bool is_estimate;        /* it comes from a model of a processor's timing */
    const char *option;      /* of the tool, that records it; NULL if it needs none */

    Cost total;                    /* before any filter */
    uint64_t samples, cut_samples; /* in a sampled profile that counts them by event */
    size_t parts;                  /* how many measure it */
    Tallies costs;                 /* without what is priced, so take them from a Selection */
    Ids amounts;             /* what each price costs in it; empty if none does. See pricing.h. */
    Pricing pricing;         /* in the main event, whose tallies are the blocks' execution counts */
    ARRAY(LooseTally) loose; /* while reading: tallies that came out of stack order */
    ARRAY(StatedCall) stated_calls;
} Event;

/* An event with no costs yet. It keeps the two strings. An unknown one is a count, worded by its
 * name. */
Event event_described(const char *name, const char *unit);

/* Its unit as other programs name it, or `otherwise` for a plain count. */
const char *event_exported_unit(const Event *event, const char *otherwise);

/* What follows one of its printed costs: the noun, less a unit that the cost has already. */
const char *event_after_cost(const Event *event);

/* Whether the name, in any case, is the event's or an alias of it, as Ir is of instructions. */
bool event_is_called(const Event *event, const char *name);

/* The tool's option that records the event with this name, or NULL if none is needed or known. */
const char *option_that_records(const char *name);

/* All of an event's costs, with the main event's pricing multiplied out. Free both arrays. */
Tallies priced_tallies(const Event *counts, const Event *event);

#endif
