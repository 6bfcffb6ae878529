/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tells your code from the system's, the toolchain's and that of packages. */
#ifndef FLAMEGRIND_SYMBOLISE_OWN_FILES_H
#define FLAMEGRIND_SYMBOLISE_OWN_FILES_H

#include "model/profile.h"

/* Whether a source file or binary belongs to the system, a toolchain or a package cache. */
bool is_system_path(const char *path);

/* Whether a source file is in Rust's or C++'s standard library. */
bool is_standard_library_path(const char *path);

/* Finds the first directory like `regex-1.7.1`, and returns the length of its name, or 0. */
size_t versioned_directory(const char *path, const char **name);

/* Per file, whether it is yours: neither it nor the binary that it was built into is a library's.
 * The caller frees the result. */
bool *guess_own_files(const Profile *profile);

#endif
