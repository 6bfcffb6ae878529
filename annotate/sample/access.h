// SPDX-License-Identifier: GPL-2.0-or-later
// Whether a process can be sampled, and why not.
#ifndef SAMPLE_ACCESS_H
#define SAMPLE_ACCESS_H

#include <sys/types.h>

// Fails with the cause and the cure unless the process can be attached to. It is not disturbed.
void require_attachable(pid_t pid);

// Why the system refuses to let us trace a process, and what to do. The caller frees the result.
char *explain_refusal(pid_t pid);

#endif
