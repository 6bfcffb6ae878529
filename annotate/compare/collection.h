/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The runs in a directory and those below it, each under a name that another build will share. */
#ifndef FLAMEGRIND_COMPARE_COLLECTION_H
#define FLAMEGRIND_COMPARE_COLLECTION_H

#include "util/memory.h"

typedef struct {
    /* Its path inside the directory, or its command where the file is named by process id. Neither
     * has Cargo's hash. */
    const char *name;
    const char *path; /* of the file that stands for the run */
} CollectedRun;

typedef struct {
    ARRAY(CollectedRun) runs; /* in version order of their names */
    Arena arena;
} Collection;

/* Files that are no profiles are passed over. False if a directory cannot be read, or two runs have
 * one name. Free the collection either way. */
bool collect_runs(const char *directory, Collection *collection, Error *error);
/* Drops the runs whose first file is not among `paths`. */
void collection_keep(Collection *collection, const Strings *paths);
void collection_free(Collection *collection);

#endif
