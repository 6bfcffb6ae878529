/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Source lines from DWARF 2 to 5. They are read when a profile is written, and only for code that
 * ran. Valgrind's own reader takes them all at start-up, and 3.19's aborts on some. */
#ifndef FLAMEGRIND_LINES_H
#define FLAMEGRIND_LINES_H

#include "base/list.h"
#include "image/elf.h"

/* Permanent, and one for each path. */
typedef struct SourceFile {
    const char *path;
} SourceFile;

typedef struct LineRow {
    uint64_t start;
    uint32_t size, line;
    SourceFile *file;
} LineRow;

typedef LIST(LineRow) LineTable;

typedef struct Extent {
    uint64_t start, end;
} Extent;

typedef LIST(Extent) ExtentList;

/* The rows that touch the `wanted` extents, which are sorted and disjoint. */
LineTable lines_read(const ElfFile *elf, const ExtentList *wanted);

/* NULL if the address has no line. */
const LineRow *lines_find(const LineTable *table, uint64_t address);

#endif
