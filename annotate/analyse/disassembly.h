/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A function's machine code from binutils' objdump, with what each instruction cost. */
#ifndef FLAMEGRIND_ANALYSE_DISASSEMBLY_H
#define FLAMEGRIND_ANALYSE_DISASSEMBLY_H

#include "analyse/target.h"

/* Where the calls of one instruction went. */
typedef struct {
    Id function; /* that of the costliest stack, or NONE */
    bool several;
} Callee;

typedef struct {
    uint64_t address;
    const char *text;
    Id frame;    /* NONE where it never ran */
    Cost self;   /* for instructions, how often it ran */
    Cost called; /* the inclusive cost of the calls that it made */
    Callee callee;
    bool after_gap;
} MachineLine;

/* The part of one machine function that belongs to the chosen functions. */
typedef struct {
    Id code;
    Cost self, called;
    ARRAY(MachineLine) lines;
    char *problem; /* why there are no lines, or NULL */
    Arena arena;
} Listing;

typedef ARRAY(Listing) Listings;

/* One listing for each machine function that is, or inlines, a chosen one, costliest first. Only
 * the first `most` are disassembled. False where objdump cannot be run; free the listings either
 * way. */
bool disassemble(const Selection *selection, const bool *chosen, size_t most,
                 const Strings *debug_directories, Listings *listings, Error *error);

/* The same for lines, with all that they inline. */
bool disassemble_target(const Selection *selection, const Target *target, size_t most,
                        const Strings *debug_directories, Listings *listings, Error *error);

void listings_free(Listings *listings);

#endif
