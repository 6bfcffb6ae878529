/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What happened in which order, within a fixed budget. When the budget is full, the resolution
 * doubles, and calls shorter than that are forgotten: they merge into their callers. Marks, waits
 * and short runs of regions each have a share of the budget, and a bar of their own. Every function
 * here does nothing while the timeline is off. */
#ifndef FLAMEGRIND_TIMELINE_H
#define FLAMEGRIND_TIMELINE_H

#include "track/mark_series.h"
#include "track/region.h"

typedef enum MomentKind { MOMENT_SPAN, MOMENT_PERIOD, MOMENT_MARK, MOMENT_BLOCKED } MomentKind;

typedef struct Moment {
    union {
        Context *context;     /* a span's, or a blocked call's */
        const Region *region; /* a period's */
        const char *name;     /* a mark's */
    };
    uint64_t clock; /* in instructions */
    union {
        uint64_t length;
        MarkTicket ticket;
    };
    uint64_t ticks, end_ticks; /* most spans have 0 for the first: a call reads no wall clock */
    uint32_t track, owner; /* the numbers of its thread, and of the one whose tree has `context` */
    uint8_t kind;
    bool joins;
    bool is_partial; /* a period's run began before the timeline, or has not ended */
    bool is_open;    /* the latter */
} Moment;

static inline bool moment_has_context(const Moment *moment) {
    return moment->kind == MOMENT_SPAN || moment->kind == MOMENT_BLOCKED;
}

typedef struct Timeline {
    bool is_on;
    uint64_t resolution; /* in clock steps; generated code reads it */
    size_t budget;       /* in bytes */
    Moment *moments;
    size_t count, capacity;
    uint64_t marks_dropped;
} Timeline;

extern Timeline timeline;

void timeline_turn(bool on);
/* Forgets everything, and starts the open spans afresh, at the same reading on every thread. */
void timeline_zero(void);
/* Records the open spans and periods, as far as they have come. */
void timeline_catch_up(void);

/* `context` stops running in `frame`, by returning. */
void timeline_end_span(Thread *thread, Context *context, const Frame *frame);
/* The running function is about to jump to another. */
void timeline_split_span(Thread *thread);

/* The thread starts to run on its stack; leaves it and those it interrupted; or ends a handler's.
 */
void timeline_enter_stack(Thread *thread);
void timeline_leave_stack(Thread *thread);
void timeline_end_stack(Thread *thread);

void timeline_add_period(const Thread *thread, const RegionRun *run, uint64_t end_ticks);
void timeline_add_mark(const Thread *thread, const char *name);
void timeline_add_blocked(const Thread *thread, uint64_t start_ticks, uint64_t end_ticks);

/* `from` is being merged into `into`. */
void timeline_graft(const Thread *from, const Thread *into, Graft *graft);

#endif
