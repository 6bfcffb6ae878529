/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The run: the files that were read, and their processes, threads, notes and regions. */
#ifndef FLAMEGRIND_MODEL_RUN_H
#define FLAMEGRIND_MODEL_RUN_H

#include "util/memory.h"

/* A file that was read. */
typedef struct {
    const char *path;
    uint64_t size, modified_ns;
    uint64_t whole_size; /* less a seal that was interrupted */
    bool foreign, compressed, sealed;
} Input;

typedef struct {
    const char *command, *trigger; /* empty where unknown */
    uint64_t pid, number, wall_us, cpu_us;
    Id input;
} Part;

/* A thread of one process, over all the parts that the process wrote. */
typedef struct {
    const char *name, *command; /* either may be empty */
    uint64_t pid, number, merged;
    uint64_t origin_us; /* the system's clock when its wall times were 0; or 0 where unknown */
    Id code;            /* that of its root stacks */
} Thread;

typedef struct {
    const char *kind, *text;
    Id part;
} Note;

typedef enum {
    DOUBT_NEGATIVE, /* self costs below 0, of `amount` in all, were counted as 0 */
    DOUBT_SUMMARY,  /* `summary:` says `amount`, but the costs add up to `sum` */
    DOUBT_UNNAMED,  /* a function's number was used, but given no name */
} DoubtKind;

/* Something in another tool's file that could not be taken at its word. */
typedef struct {
    DoubtKind kind;
    Id input, event; /* the event is NONE for all */
    int64_t amount, sum;
} Doubt;

/* Summed by name over all parts. */
typedef struct {
    const char *name;
    uint64_t count, total, least, most, wall_us;
    Id code;
} Region;

#endif
