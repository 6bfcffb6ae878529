/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where an ELF file's functions start and end: from its PLT, its symbols and its unwind table, and
 * from the targets of its calls where those three say nothing. */
#ifndef FLAMEGRIND_RANGES_H
#define FLAMEGRIND_RANGES_H

#include "base/list.h"
#include "image/elf.h"

/* In order of authority, where two start at the same address. */
typedef enum RangeKind {
    RANGE_PLT,
    RANGE_PLT_HEADER, /* leads to the lazy resolver */
    RANGE_SYMBOL,
    RANGE_UNWIND,
    RANGE_UNWIND_PART, /* begins inside a frame, so it was split off another function */
    RANGE_START,       /* a function of unknown size starts here */
    RANGE_LABEL,       /* only a name, in case a function does */
} RangeKind;

typedef struct Range {
    uint64_t start;
    const char *name; /* NULL if it has none */
    void *function;   /* for the user of the list to fill in */
    uint32_t size;    /* 0 for the last two kinds */
    uint8_t kind;
} Range;

typedef LIST(Range) RangeList;

/* Sorted and disjoint. `debug` is the separate debug file, which may be empty. */
RangeList ranges_read(const ElfFile *elf, const ElfFile *debug);

/* Adds a range for each entry of .eh_frame. */
void ranges_from_unwind_table(RangeList *ranges, const ElfFile *elf);

#endif
