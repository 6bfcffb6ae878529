/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The source text that a typed word asks for: files, the lines around a place, or functions. */
#ifndef FLAMEGRIND_ANALYSE_EXCERPTS_H
#define FLAMEGRIND_ANALYSE_EXCERPTS_H

#include "analyse/files.h"
#include "analyse/names.h"
#include "analyse/source.h"

typedef struct {
    Id file;
    uint32_t first, last;
} Excerpt;

typedef struct {
    bool *files;   /* per file: whether any of it is asked for */
    bool by_lines; /* only `ranges` are; otherwise whatever is hot in those files */
    ARRAY(Excerpt) ranges;
    uint32_t first, last; /* the lines of a typed place; else 0 */
} Excerpts;

/* A word that fits both a file and a function means the file, unless only the function is yours.
 * One that fits nothing in `costs` is an error, and leaves nothing to free. */
bool find_excerpts(const Selection *selection, Names *names, Sources *sources,
                   const FileCosts *costs, const char *typed, Excerpts *excerpts, Error *error);
void excerpts_free(Excerpts *excerpts);

bool excerpts_hold(const Excerpts *excerpts, Id file, size_t number);

static inline bool excerpts_point_at(const Excerpts *excerpts, size_t number) {
    return number && number >= excerpts->first && number <= excerpts->last;
}

#endif
