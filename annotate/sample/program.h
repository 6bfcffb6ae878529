// SPDX-License-Identifier: GPL-2.0-or-later
// Starting the program for --sample, and naming a process's command.
#ifndef SAMPLE_PROGRAM_H
#define SAMPLE_PROGRAM_H

#include "os/job.h"
#include "util/error.h"

// Returns 0 once the program has replaced the child. If it cannot be run, returns the status that a
// shell would give: 126 or 127.
int start_program(Job *job, const char *const *words, Error *error);

// The words of a process's command line, joined by spaces. The caller frees the result.
char *process_command(pid_t pid);

// The same without waiting: NULL in the middle of exec, and once the process has gone.
char *command_now(pid_t pid);

#endif
