/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The spool: a file with no name, in which a run's profiles wait until the launcher gives them
 * their names, so that the program never sees them. The tool and the launcher both include this.
 *
 * It starts with a uint64_t, the size of the whole records that follow; an empty file has none. A
 * writer raises that last, so one that is killed leaves no torn record.
 *
 * Two of its bytes serve as POSIX locks. Whoever reads or writes holds SPOOL_TURN. The launcher
 * holds SPOOL_OPEN until it has taken the records, or is killed; after that, nobody may add one. */
#ifndef FLAMEGRIND_SPOOL_FORMAT_H
#define FLAMEGRIND_SPOOL_FORMAT_H

#include <stdint.h>

enum { SPOOL_TURN, SPOOL_OPEN };

typedef enum SpoolKind {
    SPOOL_RUN_NAME, /* comes first, and has no contents */
    SPOOL_PROFILE,
    SPOOL_PRELUDE, /* the profile of a child that did little but exec */
} SpoolKind;

/* The path follows, with its NUL, and then the contents. A later record with the same path and
 * `start` replaces this one, as after an exec that failed. */
typedef struct SpoolRecord {
    uint32_t kind, pid;
    uint64_t start; /* tells apart processes that had the same id */
    uint64_t path_size, size;
} SpoolRecord;

#endif
