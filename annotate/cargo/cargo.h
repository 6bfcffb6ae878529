/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Profiles what Cargo runs, and not Cargo. It is told to build with debug information, and to start
 * each program through a runner, which is this command again:
 *
 *     flamegrind cargo test  ->  cargo test  ->  flamegrind --as-cargo-runner BINARY  ->  valgrind
 *
 * Each runner records, and lists its profiles in the journal. The first flamegrind then reports. */
#ifndef FLAMEGRIND_CARGO_CARGO_H
#define FLAMEGRIND_CARGO_CARGO_H

#include "cli/options.h"

#define CARGO_RUNNER_OPTION "--as-cargo-runner"

/* As launch_run, with Cargo's status. `arguments` is the whole command line. */
bool cargo_run(const Options *options, char **arguments, Strings *profiles, int *status,
               Error *error);

/* The runner: records `command`, and returns the status to exit with. */
int cargo_runner(char **command);

#endif
