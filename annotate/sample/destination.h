// SPDX-License-Identifier: GPL-2.0-or-later
// The file that a sampled profile goes to. `pattern` is --flamegrind-out-file, or NULL.
#ifndef SAMPLE_DESTINATION_H
#define SAMPLE_DESTINATION_H

#include "sample/writer.h"

// Fails if the pattern is malformed, or the file could not be written.
void destination_check(const char *pattern, pid_t pid);

// Writes the profile whole or fails, and returns its path.
char *destination_write(const char *pattern, const Recording *recording, const RunFacts *run);

#endif
