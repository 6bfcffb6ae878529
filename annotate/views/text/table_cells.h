/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a table holds, for the back ends that print or draw it. Views use views/text/table.h. */
#ifndef FLAMEGRIND_VIEWS_TEXT_TABLE_CELLS_H
#define FLAMEGRIND_VIEWS_TEXT_TABLE_CELLS_H

#include "views/text/table.h"

enum { TABLE_GAP = 2, TABLE_MARGIN = 1 };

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

/* The width that each column gets in the terminal, or 0. The caller frees them. */
int *table_widths(const Table *table);

void table_print_aligned(const Table *table);
void table_print_markdown(const Table *table);
void table_free(Table *table);

#endif
