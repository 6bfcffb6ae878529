/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where profiles go, and getting them there whole or not at all. */
#ifndef FLAMEGRIND_DESTINATION_H
#define FLAMEGRIND_DESTINATION_H

#include "write/profile.h"

/* This process's name for its profile. Only the first program of a run may replace a file, and only
 * if its name was given without %p. */
char *destination_choose(bool is_first_program);

/* 0, or the errno that says why a profile could not be written there. */
int destination_check(const char *path);

/* Whether it is a device or a pipe, beside which other files do not belong. */
bool destination_is_special(const char *path);

typedef struct Written {
    int error; /* an errno, or 0 */
    Cost total;
    uint64_t file_size;
} Written;

/* Writes a part after the file's first `kept` bytes, in place of whatever else it held. */
Written destination_write(const char *path, uint64_t kept, const Part *part);

/* In words. */
const char *destination_error(int error);

#endif
