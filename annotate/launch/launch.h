/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs a program under the tool, as if it had been run alone: standard input and output, signals
 * and the exit status all pass through. */
#ifndef FLAMEGRIND_LAUNCH_LAUNCH_H
#define FLAMEGRIND_LAUNCH_LAUNCH_H

#include "cli/options.h"

/* Adds each profile of the run to `profiles`, and sets the program's wait status, or that of
 * bad input if Valgrind refused its options or a profile was lost. False if it could not be
 * started. */
bool launch_run(const Options *options, Strings *profiles, int *status, Error *error);

/* What a shell would report for a wait status. */
int launch_exit_code(int wait_status);

/* If a signal ended the program, ends this process by it. Else returns the status to exit with. */
int launch_end_like(int wait_status);

#endif
