/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs one of .debug_line's programs, of DWARF 2 to 5. The tool and the reports both use it: libdw
 * sorts a program's rows by address, which mixes those of dropped, folded and live functions. */
#ifndef FLAMEGRIND_LINE_PROGRAM_H
#define FLAMEGRIND_LINE_PROGRAM_H

#include "base/cursor.h"

typedef struct LineProgram {
    unsigned version, offset_size;
    uint8_t instruction_size, line_range, opcode_base;
    int8_t line_base;
    Cursor operand_counts, names, operations;
} LineProgram;

/* Takes the program at the start of `section`. False if it cannot be run. */
bool line_program_take(LineProgram *program, Cursor *section);

/* A row holds up to the next one's address, so of several at one address the last wins. A sequence
 * of rows covers one stretch of code, and its last row only gives the end. */
typedef struct ProgramRow {
    uint64_t address, file, line;
    bool is_first, is_last;
} ProgramRow;

typedef void RowHandler(void *data, const ProgramRow *row);

/* Leaves out the sequences of code that the linker dropped. */
void line_program_run(const LineProgram *program, RowHandler *handle, void *data);

#endif
