/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where an ELF file's functions start and end: from its PLT, its symbols and its unwind table, and
 * from the targets of its calls where those three say nothing. */
#ifndef FLAMEGRIND_RANGES_H
#define FLAMEGRIND_RANGES_H

#include "base/list.h"
#include "image/elf.h"

/* In order of authority, where two start at the same address. */
typedef enum RangeKind {
    RANGE_PLT,        /* or another stub, which its name gives away */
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

/* The same in two steps, for a caller that knows symbols which are in no section. */
void ranges_add_symbol(RangeList *ranges, const ElfFile *elf, const Elf64_Sym *symbol,
                       const char *name);
void ranges_complete(RangeList *ranges, const ElfFile *elf, const ElfFile *debug);

/* The last range that starts at or before `address`, or NULL. */
Range *ranges_before(const RangeList *ranges, uint64_t address);

/* The length of `f` in a name such as `f.cold`, or 0. */
size_t range_whole_name_length(const Range *range);

/* Whether it is a PLT entry, a thunk or an outlined function. `range` may be NULL. */
bool range_is_stub(const Range *range, Cursor code);

/* A function's name in a profile: its symbol with no version, or for NULL `OBJECT+0xADDRESS`. It
 * is valid until the next call. */
const char *function_name_in(const char *path, uint64_t address, const char *symbol);

/* Adds a range for each entry of .eh_frame. */
void ranges_from_unwind_table(RangeList *ranges, const ElfFile *elf);

#endif
