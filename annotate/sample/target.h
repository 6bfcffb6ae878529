// SPDX-License-Identifier: GPL-2.0-or-later
// The processes and threads that are sampled, found by looking in /proc at each tick.
#ifndef SAMPLE_TARGET_H
#define SAMPLE_TARGET_H

#include "sample/account.h"

#include <dirent.h>

typedef struct {
    pid_t pid;
    DIR *tasks;
    Space space;
    Unwinder *unwinder;
    uint64_t maps_due; // when the space should be read again
    ARRAY(struct Task *) threads;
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
    Account account;
} Task;

typedef struct {
    Recording *recording;
    uint64_t period_ns;
    bool with_children;
    ARRAY(Process *) processes;
} Target;

// With `fresh`, the process has just started; otherwise its CPU time so far is left out.
void target_add_process(Target *target, pid_t pid, uint64_t now, bool fresh);

// Adds the threads and processes that started after `since`, and forgets those that have ended. No
// pointer to a task or process may be kept across this call, unless the task is held.
void target_update(Target *target, uint64_t since);

// Settles every account.
void target_close(Target *target);

#endif
