/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tables, for the terminal or, with --markdown, for a pull request. */
#ifndef FLAMEGRIND_VIEWS_TEXT_TABLE_H
#define FLAMEGRIND_VIEWS_TEXT_TABLE_H

#include "views/text/terminal.h"

typedef struct {
    const char *title;
    bool right; /* aligned to the right, and never cut */
    Cut cut;
    int least; /* the width to which it may shrink; 0 where it may not */
    int spare; /* where even the least widths do not fit, columns go, the highest of these first */
} Column;

/* A table whose columns take the width they need, and shrink to fit the report. Columns with no
 * text at all are left out. In Markdown nothing shrinks, and what is not aligned to the right is
 * set as code. */
typedef struct Table Table;

Table *table_new(const Report *report, const Column *columns, size_t count);

/* Adds the next cell. A row ends after its last column. */
void table_cell(Table *table, Style style, const char *format, ...) PRINTF_LIKE(3, 4);

/* Adds a cell that starts with faint guides, which are kept when the text is cut. */
void table_indented_cell(Table *table, const char *indent, Style style, const char *text);

/* Adds a cell with a cost's share of the selected total, styled by its heat. */
void table_share(Table *table, Cost cost);

/* Adds a cell with a bar for a fraction from 0 to 1. */
void table_bar(Table *table, Style style, double fraction);

/* Between rows, adds text that starts under a column and runs to the right edge. */
void table_note(Table *table, size_t column, Style style, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Prints and frees the table. */
void table_print(Table *table);

#endif
