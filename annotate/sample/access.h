// SPDX-License-Identifier: GPL-2.0-or-later
// Whether a process can be sampled, and why not.
#ifndef SAMPLE_ACCESS_H
#define SAMPLE_ACCESS_H

#include "util/error.h"

#include <sys/types.h>

// Whether the kernel has what sampling needs.
bool check_kernel(Error *error);

// Whether the program is of a kind that can be sampled. A name with no slash is looked up on PATH.
bool check_program(const char *name, Error *error);

// Whether the process can be attached to. It is not disturbed.
bool check_attachable(pid_t pid, Error *error);

// Why we may not trace a thread, and what to do, given whether we `started` its program. The thread
// must still be there. The caller frees the result.
char *explain_refusal(pid_t tid, bool started);

#endif
