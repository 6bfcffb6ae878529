/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The launcher's end of the spool, which flamegrind/tool/spool_format.h describes. */
#ifndef FLAMEGRIND_LAUNCH_SPOOL_H
#define FLAMEGRIND_LAUNCH_SPOOL_H

#include "util/memory.h"

#include <sys/types.h>

/* A descriptor for the tool to inherit; or -1. */
int spool_open(Error *error);

typedef struct {
    const char *run_name; /* the path of the first profile; NULL if the tool never began */
    Strings paths;        /* of the files that were written */
    bool has_failed;      /* some could not be, and a warning has said why */
} Delivery;

/* Writes the profiles to their files, and closes the spool: a process that lives on writes its own.
 * The children that did little but exec share one file. `note` is a line for the last profile that
 * `first_process` left in the spool, or for any other if SIGKILL ended it. The strings last until
 * exit. */
Delivery spool_deliver(int spool, pid_t first_process, const char *note);

#endif
