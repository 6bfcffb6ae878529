// SPDX-License-Identifier: GPL-2.0-or-later
// The kernel's own figure for the CPU time of the sampled processes, to check the samples against.
//
// A process's clock covers its threads, ended ones too. When it is reaped, its time and that of the
// children it reaped pass to its parent. So the total is what the processes that are left hold, and
// what we reaped, less what they held at the start. Time can leave that sum: with a child whose
// parent ignores SIGCHLD, or an orphan that we do not adopt. The last readings of all the clocks
// are a second lower bound, and the larger of the two is taken.
#ifndef SAMPLE_USAGE_H
#define SAMPLE_USAGE_H

#include "os/procfs.h"

// The last readings.
typedef struct {
    uint64_t self_ns, children_ns;
    bool reaped_by_outsider; // its parent is neither sampled nor ourselves
} ProcessUsage;

// Zeroed, it has seen nothing.
typedef struct {
    bool with_children;
    bool children_forgotten; // some parent had the kernel reap its children
    int64_t held_ns, clocks_ns;
} Usage;

// Leaves out what a process used before now.
void usage_exclude_past(Usage *usage, ProcessUsage *process, pid_t pid);

// Takes new readings, if it is still there.
void usage_read(const Usage *usage, ProcessUsage *process, pid_t pid);

// Adds a process that has gone, or that is left at the end. Parents must come before children.
void usage_add(Usage *usage, ProcessUsage *process, pid_t pid);

// The CPU time of all that this process has reaped.
uint64_t usage_reaped_ns(void);

uint64_t usage_total_ns(const Usage *usage);

#endif
