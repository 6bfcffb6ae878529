/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the processes of one run have in common. A fork copies it, and an exec that is followed
 * passes it on in options. */
#ifndef FLAMEGRIND_RUN_H
#define FLAMEGRIND_RUN_H

#include "core/valgrind.h"

typedef struct RunState {
    const char *id;
    const char *name;      /* the path of the first program's profile */
    const char *directory; /* where that program started */
    int first_pid;
    int umask;               /* the user's: a daemon clears its own */
    const char *stem;        /* this process's latest name, less its `.runN` */
    int serial;              /* that N, or 1 */
    int spool, scribe;       /* descriptors, or 0 */
    const char *launch_note; /* a kind of note, for every profile */
} RunState;

extern RunState this_run;

bool run_parse_option(const char *argument);
/* Returns whether this is the run's first program. */
bool run_start(void);
/* Whether the run's final status is this process's. */
bool run_ends_here(void);
void run_before_exec(bool is_followed);

/* Moves a descriptor to where the program can neither use nor close it. 0 if there is no room. */
int hide_descriptor(int descriptor);

#endif
