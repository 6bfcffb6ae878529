/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "image/line_program.h"

enum { OP_EXTENDED, OP_COPY, OP_ADVANCE_PC, OP_ADVANCE_LINE, OP_SET_FILE };
enum { OP_CONST_ADD_PC = 8, OP_FIXED_ADVANCE_PC };
enum { EXTENDED_END_SEQUENCE = 1, EXTENDED_SET_ADDRESS };

static const ProgramRow FIRST_ROW = {.file = 1, .line = 1, .is_first = true};

bool line_program_take(LineProgram *program, Cursor *section) {
    Cursor bytes = cursor_unit(section, &program->offset_size);
    program->version = (unsigned)cursor_number(&bytes, 2);
    if (program->version >= 5) cursor_take(&bytes, 2); /* sizes of an address and a segment */
    Cursor header = cursor_take(&bytes, cursor_number(&bytes, program->offset_size));
    program->operations = bytes;
    program->instruction_size = cursor_byte(&header);
    if (program->version >= 4) cursor_byte(&header); /* operations per instruction */
    cursor_byte(&header);                            /* whether rows start as statements */
    program->line_base = (int8_t)cursor_byte(&header);
    program->line_range = cursor_byte(&header);
    program->opcode_base = cursor_byte(&header);
    program->operand_counts = cursor_take(&header, program->opcode_base - 1u);
    program->names = header;
    return program->version >= 2 && program->version <= 5 && program->line_range &&
           program->operand_counts.at;
}

/* Where linkers put what they dropped: 0, or on request 1, -1 or -2. */
static bool is_tombstone(uint64_t address) {
    return address + 2 <= 3;
}

/* Each of these carries out one operation, and says whether it gives a row. */

static bool run_extended(Cursor *operations, ProgramRow *row, bool *is_dropped) {
    Cursor operation = cursor_take(operations, cursor_unsigned(operations));
    uint8_t opcode = cursor_byte(&operation);
    if (opcode == EXTENDED_SET_ADDRESS) {
        row->address = cursor_number(&operation, 8);
        if (row->is_first) *is_dropped = is_tombstone(row->address);
    }
    return row->is_last = opcode == EXTENDED_END_SEQUENCE;
}

static bool run_plain(const LineProgram *program, uint8_t opcode, Cursor *operations,
                      ProgramRow *row) {
    if (opcode >= program->opcode_base) {
        unsigned special = opcode - program->opcode_base;
        row->address += (uint64_t)(special / program->line_range) * program->instruction_size;
        row->line += (uint64_t)(program->line_base + (int)(special % program->line_range));
        return true;
    }
    switch (opcode) {
    case OP_COPY:
        return true;
    case OP_ADVANCE_PC:
        row->address += cursor_unsigned(operations) * program->instruction_size;
        break;
    case OP_ADVANCE_LINE:
        row->line += cursor_varying(operations, true);
        break;
    case OP_SET_FILE:
        row->file = cursor_unsigned(operations);
        break;
    case OP_FIXED_ADVANCE_PC:
        row->address += cursor_number(operations, 2);
        break;
    case OP_CONST_ADD_PC:
        row->address +=
            (255ul - program->opcode_base) / program->line_range * program->instruction_size;
        break;
    default:
        for (unsigned i = program->operand_counts.at[opcode - 1]; i > 0; i--)
            cursor_unsigned(operations);
    }
    return false;
}

void line_program_run(const LineProgram *program, RowHandler *handle, void *data) {
    ProgramRow row = FIRST_ROW;
    bool is_dropped = true;
    for (Cursor operations = program->operations; cursor_left(operations);) {
        uint8_t opcode = cursor_byte(&operations);
        if (opcode == OP_EXTENDED ? !run_extended(&operations, &row, &is_dropped)
                                  : !run_plain(program, opcode, &operations, &row))
            continue;
        if (!is_dropped) handle(data, &row);
        row.is_first = false;
        if (!row.is_last) continue;
        row = FIRST_ROW;
        is_dropped = true;
    }
}
