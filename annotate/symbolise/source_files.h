/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds source files on disk, and tells the system's from yours. */
#ifndef FLAMEGRIND_SYMBOLISE_SOURCE_FILES_H
#define FLAMEGRIND_SYMBOLISE_SOURCE_FILES_H

#include "model/profile.h"

typedef struct {
    Strings directories; /* --source-dir */
    Strings remaps;      /* --path-map, each OLD=NEW */
} SourceSearch;

typedef struct {
    char *text; /* NULL where it is not found; the caller frees it */
    size_t size;
    bool newer; /* than the binary that was built from it */
} SourceFile;

SourceFile source_file_read(const File *file, const SourceSearch *search);

/* The path after --path-map. The caller frees it. */
char *source_path_mapped(const char *path, const SourceSearch *search);

/* Whether a source file or binary belongs to the system, a toolchain or a package cache. */
bool is_system_path(const char *path);

/* Per file, whether it is outside those, and was built into a binary that is too. The caller frees
 * the result. */
bool *guess_own_files(const Profile *profile);

#endif
