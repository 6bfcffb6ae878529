/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a table holds, and its two back ends. Views use views/text/table.h. */
#ifndef FLAMEGRIND_VIEWS_TEXT_TABLE_CELLS_H
#define FLAMEGRIND_VIEWS_TEXT_TABLE_CELLS_H

#include "views/text/table.h"

typedef struct {
    char *text;
    Style style;
    int note_column; /* negative for an ordinary cell */
    char *indent;    /* or NULL */
} Cell;

struct Table {
    const Report *report;
    const Column *columns;
    size_t column_count;
    ARRAY(Cell) cells;
};

void table_print_aligned(const Table *table);
void table_print_markdown(const Table *table);

#endif
