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

typedef struct {
    bool present;
    uint64_t resolution; /* the coarsest of any part */
    ARRAY(Span) spans;
    ARRAY(Period) periods;
    ARRAY(Mark) marks;
    ARRAY(Blocked) blocked;
} Timeline;

#endif
