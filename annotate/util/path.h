/* SPDX-License-Identifier: GPL-2.0-or-later */
/* File names and small files. The caller frees each string. */
#ifndef FLAMEGRIND_UTIL_PATH_H
#define FLAMEGRIND_UTIL_PATH_H

#include "util/memory.h"

/* Without `.`, repeated slashes, and each `..` that follows a name. The disk is not consulted. */
char *path_normalised(const char *path);

/* All before the last slash; `.` where there is none. */
char *path_directory(const char *path);

/* What follows `directory/` in the path, or NULL where the path is not inside it. Not a copy. */
const char *path_inside(const char *path, const char *directory);

/* Whether both paths name one existing regular file. */
bool same_file(const char *a, const char *b);

/* A regular file's bytes with a NUL after them; NULL if it is unreadable or passes `limit`. */
char *read_small_file(const char *path, size_t limit, size_t *size, int64_t *modified);

#endif
