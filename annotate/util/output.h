/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An output file that appears whole or not at all: it is written under a hidden name, and renamed.
 * Whatever is not a regular file, such as /dev/stdout, is written directly. */
#ifndef FLAMEGRIND_UTIL_OUTPUT_H
#define FLAMEGRIND_UTIL_OUTPUT_H

#include "util/error.h"

#include <stdio.h>

typedef struct {
    FILE *file;
    const char *path;
    char *target, *temporary;
} Output;

/* NULL and `-` are standard output. False where the path cannot be written. If the process exits,
 * or a signal ends it, before output_finish(), the path is left as it was. */
bool output_begin(Output *output, const char *path, Error *error);

/* False if any write failed; the path is then left as it was. */
bool output_finish(Output *output, Error *error);

/* The same two, for a command's own code: they fail. */
Output output_open(const char *path);
void output_close(Output *output);

/* Leaves the path as it was. */
void output_discard(Output *output);

#endif
