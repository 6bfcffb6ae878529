/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The functions that share one stretch of machine code, because a linker or a compiler found them
 * identical. */
#ifndef FLAMEGRIND_SYMBOLISE_FOLDED_SET_H
#define FLAMEGRIND_SYMBOLISE_FOLDED_SET_H

#include "symbolise/object_reader.h"

typedef struct {
    char *name, *word;  /* its whole name, and the identifier that it is called by, if any */
    const char *symbol; /* NULL where the compiler left none */
    Id code;            /* NONE until a call means it */
    bool is_suspect;    /* the evidence is enough for a warning, but not for moving costs */
} Member;

/* The first member is the one whose code was kept, and has the recorded code. */
typedef struct {
    Profile *profile;
    ObjectReader *reader;
    ARRAY(Member) members;
} FoldedSet;

/* The tool names code by its shortest symbol, but its DWARF is that of the function that was kept.
 * Call this before the code is placed. */
void name_after_kept_function(Profile *profile, ObjectReader *reader, Id id);

/* The code's function, and the others that its symbols show. Mere aliases are left out. */
FoldedSet folded_set_new(Profile *profile, ObjectReader *reader, Id id);
void folded_set_free(FoldedSet *set);

/* A compiler that folds a local function leaves no trace of it. So a function that a calling line
 * names joins the set if the binary lacks it, and its source has the same shape. With another
 * shape it is a suspect, if nothing else on the line explains the call. */
void folded_set_add_vanished(FoldedSet *set, Line call);

/* The member's code, which is made if need be. Its source may be in the file of the `call`. */
Id folded_set_code(FoldedSet *set, size_t index, Line call);

/* Gives each member that has code the names of the others. */
void folded_set_note_aliases(const FoldedSet *set);

#endif
