// SPDX-License-Identifier: GPL-2.0-or-later
// The processes that run under the tool, found through /proc.
#ifndef CONTROL_RUNS_H
#define CONTROL_RUNS_H

#include "util/memory.h"

#include <sys/types.h>

typedef struct {
    pid_t pid;
    char *command;
    char *channel; // the file that it shares with vgdb, or NULL where there is none
} Run;

typedef ARRAY(Run) Runs;

// This user's runs, by rising process id.
bool find_runs(Runs *runs, Error *error);
void runs_free(Runs *runs);

// The run that has this id or was started by this `flamegrind`, or with 0 the only one. False
// unless it is this user's and has a channel.
bool choose_run(pid_t pid, Run *run, Error *error);

// Whether the process is the tool now.
bool runs_the_tool(pid_t pid);

// Whether it has exited, or left the tool by exec.
bool run_has_ended(const Run *run);

// Whether job control or a debugger holds it. So does vgdb, for a moment.
bool run_is_stopped(const Run *run);

#endif
