/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/line_table.h"

#include "image/line_program.h"
#include "util/search.h"

typedef struct {
    UnitLines lines;
    Id first_row; /* of the sequence at hand */
} Reading;

static void add_row(void *data, const ProgramRow *row) {
    Reading *reading = data;
    UnitLines *lines = &reading->lines;
    if (row->is_first) reading->first_row = lines->rows.count;
    Id first = reading->first_row;
    if (!row->is_last)
        array_push(&lines->rows, (TableRow){row->address, row->file, row->line});
    else if (!row->is_first && lines->rows.at[first].address < row->address)
        array_push(&lines->sequences, (Sequence){lines->rows.at[first].address, row->address, first,
                                                 lines->rows.count - first});
}

static int by_address(const void *a, const void *b, void *unused) {
    (void)unused;
    const Sequence *left = a, *right = b;
    return left->low == right->low ? ORDER(left->first_row, right->first_row)
                                   : ORDER(left->low, right->low);
}

UnitLines unit_lines_read(const void *section, size_t size, uint64_t offset) {
    Reading reading = {0};
    LineProgram program;
    Cursor bytes = cursor_from((Cursor){section, (const uint8_t *)section + size}, offset);
    if (line_program_take(&program, &bytes)) line_program_run(&program, add_row, &reading);
    array_sort(&reading.lines.sequences, by_address, NULL);
    return reading.lines;
}

void unit_lines_free(UnitLines *lines) {
    array_free(&lines->sequences);
    array_free(&lines->rows);
}

size_t unit_lines_sequences(const UnitLines *lines, uint64_t address, const Sequence **first) {
    size_t end = array_rank(sequence, &lines->sequences, sequence->low <= address), start = end;
    while (start && address < lines->sequences.at[start - 1].high) start--;
    if (start < end) *first = &lines->sequences.at[start];
    return end - start;
}

const TableRow *unit_lines_row(const UnitLines *lines, const Sequence *sequence, uint64_t address) {
    const TableRow *rows = lines->rows.at + sequence->first_row;
    size_t begun = rank_among(row, rows, sequence->row_count, row->address <= address);
    return begun ? &rows[begun - 1] : rows;
}
