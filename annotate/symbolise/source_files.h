/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds source files on disk. */
#ifndef FLAMEGRIND_SYMBOLISE_SOURCE_FILES_H
#define FLAMEGRIND_SYMBOLISE_SOURCE_FILES_H

#include "symbolise/own_files.h"

typedef struct {
    Strings directories; /* --source-dir */
    Strings remaps;      /* --path-map, each OLD=NEW */
    bool fetch;          /* --debuginfod, which is for debug files too */
} SourceSearch;

typedef struct {
    char *text; /* NULL where it is not found; the caller frees it */
    size_t size;
    bool newer; /* than the binary that was built from it */
} SourceFile;

SourceFile source_file_read(const File *file, const SourceSearch *search);

/* The path that source_file_read() reads, or NULL. The caller frees it. */
char *source_file_path(const File *file, const SourceSearch *search);

/* The path after --path-map. The caller frees it. */
char *source_path_mapped(const char *path, const SourceSearch *search);

#endif
