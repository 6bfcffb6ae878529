// SPDX-License-Identifier: GPL-2.0-or-later
// The file that a sampled profile goes to. `pattern` is --flamegrind-out-file, or NULL.
#ifndef SAMPLE_DESTINATION_H
#define SAMPLE_DESTINATION_H

#include "sample/writer.h"

// False if the pattern is malformed, or the file could not be written.
bool destination_check(const char *pattern, pid_t pid, Error *error);

// Writes the profile whole and returns its path; or writes nothing and returns NULL.
char *destination_write(const char *pattern, const Recording *recording, const RunFacts *run,
                        Error *error);

#endif
