/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The timeline records of docs/format.md, in file order. `thread` indexes Profile.threads. */
#ifndef FLAMEGRIND_MODEL_TIMELINE_H
#define FLAMEGRIND_MODEL_TIMELINE_H

#include "util/memory.h"

typedef struct {
    Id thread, stack;
    uint64_t start, length;
    bool joined;
} Span;

typedef struct {
    Id thread, region;
    uint64_t start, length, wall_us, wall_length_us;
    bool partial; /* the run began before its part of the profile, or ended after it */
} Period;

typedef struct {
    Id thread;
    uint64_t clock, wall_us;
    const char *name;
} Mark;

typedef struct {
    Id thread, stack;
    uint64_t clock, wall_us, wall_length_us;
} Blocked;

/* A thread's two clocks at one instant. */
typedef struct {
    Id thread;
    uint64_t clock, wall_us;
} ClockReading;

typedef struct {
    bool present;
    uint64_t resolution; /* the coarsest of any part */
    ARRAY(Span) spans;
    ARRAY(Period) periods;
    ARRAY(Mark) marks;
    ARRAY(Blocked) blocked;
    ARRAY(ClockReading) readings;
} Timeline;

#endif
