/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the programmer wrote: files, lines, functions and inlined frames. */
#ifndef FLAMEGRIND_MODEL_WRITTEN_H
#define FLAMEGRIND_MODEL_WRITTEN_H

#include "util/memory.h"

typedef struct {
    const char *path;
    const char *sealed_text; /* the file as it was when the profile was sealed, or NULL */
    int64_t built;           /* when the oldest binary made from it was written, or 0 */
    const char *build_id;    /* of a binary that was made from it, or NULL */
} File;

/* File 0 and line 0 both stand for "unknown". An unknown file's path is "???". */
enum { UNKNOWN_FILE = 0, UNKNOWN_LINE = 0 };

typedef struct {
    Id file;
    uint32_t number; /* 0 where only the file is known */
} Line;

typedef enum {
    FUNCTION_CODE,
    FUNCTION_STUB,   /* a PLT entry or thunk: always hidden */
    FUNCTION_THREAD, /* the root of a thread: hidden without --threads */
    FUNCTION_REGION,
    FUNCTION_GAP, /* [shortened], [cut] or [other callers] */
} FunctionKind;

/* One per name, object and file: the inlined and the called copies of a function are the same. */
typedef struct {
    const char *name; /* whole and demangled, with no hash; see analyse/names.h for a short one */
    Id object;        /* or NONE */
    Id line;          /* where it is defined */
    Id somewhere;     /* line 0 of the same file */
    FunctionKind kind;
    bool generated; /* the compiler wrote it, so it is never your code */
    bool bare;      /* its name may lack scopes or parameters, so its line tells it from others */
    /* The names of identical functions that share its machine code, each with a newline after it;
     * or NULL. It is `ambiguous` if some of its calls may have meant those. */
    const char *aliases;
    bool ambiguous;
} Function;

/* A function at one of its lines. */
typedef struct {
    Id function, line;
    Id inlined_into; /* the frame it was inlined into, or NONE; always an earlier one */
    uint32_t depth;  /* how many frames it is inlined into */
} Frame;

#endif
