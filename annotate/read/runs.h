/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the profiles of one run. The paths, in the order in which their processes and dumps were
 * numbered, are added to `paths` and last until exit. */
#ifndef FLAMEGRIND_READ_RUNS_H
#define FLAMEGRIND_READ_RUNS_H

#include "util/memory.h"

/* Those in `directory` with `#:run id`, written at `since` (in seconds) or later. */
void find_run(const char *directory, const char *id, int64_t since, Strings *paths);

/* The files that these names stand for; free the array. A run's first profile, or a copy of it,
 * stands for all the run's files in its directory, unless another of them is named too. Any other
 * file stands for itself. */
Strings whole_runs(const Strings *named);

/* Where `flamegrind cargo` puts profiles, below the workspace's root. */
#define CARGO_PROFILES "target/flamegrind"

/* The newest run in the current directory or its Cargo workspace, by the names that profilers give
 * by default; failing that, the newest of our profiles under any name. */
void find_newest_run(Strings *paths);

#endif
