/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Time sampling: --sample and --attach. */
#ifndef FLAMEGRIND_SAMPLE_SAMPLE_H
#define FLAMEGRIND_SAMPLE_SAMPLE_H

#include "cli/options.h"

/* Samples the program or process that the options name, and adds the path of each profile that it
 * wrote to `profiles`. Returns the program's wait status, or 0 after --attach. */
int sample_run(const Options *options, Strings *profiles);

#endif
