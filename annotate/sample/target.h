// SPDX-License-Identifier: GPL-2.0-or-later
// The processes and threads that are sampled, found by looking in /proc between ticks.
#ifndef SAMPLE_TARGET_H
#define SAMPLE_TARGET_H

#include "sample/account.h"
#include "sample/usage.h"

typedef struct {
    pid_t pid;
    Space space;
    Unwinder *unwinder;
    uint64_t maps_due; // when the space should be read again
    ARRAY(struct Task *) threads;
    bool stirred; // a thread has run since the last update, so there may be new ones, or children
    ProcessUsage usage;
} Process;

typedef struct Task {
    pid_t tid;
    Process *process;
    TaskFile schedstat, syscall, children;
    Schedule schedule; // when last looked at
    ThreadState state; // likewise
    bool settled;      // the last sample holds for as long as `schedule` does
    bool held;         // asked to stop, and not yet released
    bool listed;
    uint64_t asked_at;
    uint64_t queued_before; // nanoseconds, before sampling began
    Account account;
} Task;

typedef struct {
    Recording *recording;
    uint64_t period_ns;
    bool with_children;
    ARRAY(Process *) processes; // parents before their children
    Usage usage;

    bool adopts;           // the orphans among them become our children
    TaskFile own_children; // if so
    Pids strangers;        // our children that are no part of the program
    unsigned updates;
} Target;

// Call before starting the program. What it leaves behind then stays in sight, with its CPU time.
void target_adopt_orphans(Target *target);

// With `fresh`, the process has just started; otherwise its CPU time so far is left out.
void target_start(Target *target, pid_t pid, bool fresh);

// Adds the threads and processes that started after `since`, and forgets those that have ended. No
// pointer to a task or process may be kept across this call, unless the task is held.
void target_update(Target *target, uint64_t since);

// Reaps a child or a traced thread that has ended, and returns its wait status.
int target_reap(Target *target, pid_t tid);

// A process that is still running, or 0.
pid_t target_survivor(const Target *target);

// Settles every account, and returns the CPU time that the kernel says was used, in nanoseconds.
uint64_t target_close(Target *target);

#endif
