/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs a program under the tool, as if it had been run alone: standard input and output, signals
 * and the exit status all pass through. */
#ifndef FLAMEGRIND_LAUNCH_LAUNCH_H
#define FLAMEGRIND_LAUNCH_LAUNCH_H

#include "cli/options.h"

/* Adds each profile of the run to `profiles`, and returns the program's wait status. */
int launch_run(const Options *options, Strings *profiles);

/* What a shell would report for a wait status. */
int launch_exit_code(int wait_status);

/* Ends this process as the program ended: with its status, or by its signal. */
_Noreturn void launch_exit_like(int wait_status);

#endif
