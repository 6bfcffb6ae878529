/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One unit's source lines, by address. The linker may have folded several functions into one, so
 * several sequences of rows may cover an address. */
#ifndef FLAMEGRIND_SYMBOLISE_LINE_TABLE_H
#define FLAMEGRIND_SYMBOLISE_LINE_TABLE_H

#include "util/memory.h"

/* `file` is a number in the unit's list of files. */
typedef struct {
    uint64_t address;
    uint32_t file, line;
} TableRow;

/* The rows of one stretch of code, in rising order. */
typedef struct {
    uint64_t low, high;
    Id first_row, row_count;
} Sequence;

typedef struct {
    ARRAY(Sequence) sequences;
    ARRAY(TableRow) rows;
} UnitLines;

/* Reads the program at `offset` in the section .debug_line. A damaged one gives no rows. */
UnitLines unit_lines_read(const void *section, size_t size, uint64_t offset);
void unit_lines_free(UnitLines *lines);

/* How many sequences cover the address. They follow each other from `*first` on. */
size_t unit_lines_sequences(const UnitLines *lines, uint64_t address, const Sequence **first);

/* The row that holds an address of the sequence. */
const TableRow *unit_lines_row(const UnitLines *lines, const Sequence *sequence, uint64_t address);

#endif
