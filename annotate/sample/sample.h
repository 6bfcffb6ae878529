/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Time sampling: --sample and --attach. */
#ifndef FLAMEGRIND_SAMPLE_SAMPLE_H
#define FLAMEGRIND_SAMPLE_SAMPLE_H

#include "cli/options.h"

/* Samples the program or process that the options name, and adds the path of the profile to
 * `profiles`. `status` gets the program's wait status, even on an error, or 0 where it has none. */
bool sample_run(const Options *options, Strings *profiles, int *status, Error *error);

#endif
