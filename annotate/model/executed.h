/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What ran: binaries, their machine functions and blocks, and the calling contexts. */
#ifndef FLAMEGRIND_MODEL_EXECUTED_H
#define FLAMEGRIND_MODEL_EXECUTED_H

#include "model/written.h"

typedef enum {
    DEBUG_UNKNOWN,
    DEBUG_FOUND,
    DEBUG_ABSENT,       /* the binary has no DWARF */
    DEBUG_NO_SPLIT,     /* its .dwo files are gone */
    DEBUG_FILE_MISSING, /* the binary is gone */
    DEBUG_FILE_CHANGED, /* the binary was rebuilt */
} DebugState;

typedef enum { LANGUAGE_UNKNOWN, LANGUAGE_C, LANGUAGE_RUST, LANGUAGE_GO } Language;

typedef struct {
    const char *path, *build_id; /* the id is empty where there is none */
    uint64_t size;
    int64_t modified;
    DebugState debug;
    Language language; /* C stands for C++ too */
    bool executable;   /* a program, not a library */
} Object;

/* From `offset` up to the next place, a function's instructions belong to `frame`. */
typedef struct {
    int64_t offset;
    Id frame; /* a Line, while its code has no function yet */
} Place;

/* A machine function, once for each part that mentions it. Threads, regions and gaps have one too,
 * so that every stack has code. */
typedef struct {
    const char *symbol;
    uint64_t address; /* in the ELF file */
    Id object;        /* or NONE */
    Id function;
    Id frame; /* its function at no line */
    Id same;  /* the first code with this object and address */
    Id input; /* the file that it came from */
    Id first_place, place_count;
    FunctionKind kind;
    Id number;       /* of its `#:f` record among all those of the input, or NONE */
    bool from_dwarf; /* its places are final */
    bool sealed, unoptimised;
    bool has_inlines;
} Code;

#define NO_OFFSET INT64_MIN

/* Where a call was made. */
typedef struct {
    int64_t offset; /* or NO_OFFSET */
    Id code, frame;
} Site;

/* The part of a block that belongs to one innermost frame. */
typedef struct {
    Id frame;
    uint32_t weight;
    int64_t offset; /* of its first instruction; a piece's instructions are consecutive */
} Piece;

/* Besides the END letters of docs/format.md: */
enum {
    BLOCK_EDGE = 'e',  /* a taken edge from `offset` to `target`, which costs nothing */
    BLOCK_POINT = 'p', /* an amount of some event at one address or line */
};

/* Something that is counted. Each count costs `weight`, the sum of its pieces' weights. */
typedef struct {
    int64_t offset, target;
    const char *lengths; /* one byte per instruction, its size; empty for edges and points */
    Id code;
    Id first_piece, piece_count;
    uint32_t weight;
    char end;
    bool spins; /* it runs once in each turn of a wait for another thread */
} Block;

typedef enum {
    ENTERED_BY_CALL = 'c',
    ENTERED_BY_TAIL_CALL = 't',
    ENTERED_BY_SIGNAL = 's',
    ENTERED_UNKNOWN = 'n',
    ENTERED_CONTINUING = '=', /* a function going on inside a region: not a new frame */
} Entered;

/* A calling context. Parents come before their children. */
typedef struct {
    Id parent; /* NONE for the root of a thread */
    Id site;   /* in the parent's code; NONE for a root */
    Id code;
    Entered entered;
    uint64_t calls;
} Stack;

/* Calls that led to a stack which is not the caller's child, because recursion was folded. */
typedef struct {
    Id from, site, to;
    uint64_t calls;
} FoldedCall;

#endif
