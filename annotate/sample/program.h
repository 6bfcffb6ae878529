// SPDX-License-Identifier: GPL-2.0-or-later
// Starting the program for --sample, and naming a process's command.
#ifndef SAMPLE_PROGRAM_H
#define SAMPLE_PROGRAM_H

#include <signal.h>
#include <sys/types.h>

// Returns once the program has replaced the child, which gets the signal mask and the SIGCHLD
// action given. If it cannot be run, fails with status 126 or 127, as a shell does.
pid_t start_program(const char *const *words, const sigset_t *mask,
                    const struct sigaction *on_child);

// The words of a process's command line, joined by spaces. The caller frees the result.
char *process_command(pid_t pid);

#endif
