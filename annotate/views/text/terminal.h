/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Styled, aligned text for the text views. All text is made safe on its way out. */
#ifndef FLAMEGRIND_VIEWS_TEXT_TERMINAL_H
#define FLAMEGRIND_VIEWS_TEXT_TERMINAL_H

#include "report/report.h"
#include "util/text.h"

/* Only the terminal's own palette is used, so that light and dark themes both read well. */
typedef enum {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_PLACE,
    STYLE_HOT,
    STYLE_WARM,
    STYLE_GOOD,
} Style;

/* Hot, warm or plain, by the cost's share of the selected total. */
Style heat(const Report *report, Cost cost);

/* Writes text in a style, cut to `width` columns. Returns the columns taken. */
int print_styled(const Report *report, Style style, const char *text, int width, Cut cut);

/* The width at which rows are cut: none with --full-names. */
int row_width(const Report *report);

/* One row, cut at the report's width. */
void print_row(const Report *report, Style style, const char *format, ...) PRINTF_LIKE(3, 4);

/* A sentence, wrapped; later rows are indented by two. Returns the number of rows. */
int print_wrapped(const Report *report, Style style, const char *format, ...) PRINTF_LIKE(3, 4);

/* The command, the total and the caveats, with which every text view starts. Returns the rows. */
int print_heading(const Report *report);

/* "1 line" or "1,234 lines". */
Numeral counted(uint64_t count, const char *noun);

/* A count of calls or executions; empty for none, so that absent counts are not shown as 0. */
Numeral count_or_blank(uint64_t count);

/* What costs are counted in: "instructions", "wait" and so on. */
const char *cost_title(const Report *report);

typedef struct {
    const char *title;
    bool right; /* aligned to the right, and never cut */
    Cut cut;
    int least; /* the width to which it may shrink; 0 where it may not */
    int spare; /* where even the least widths do not fit, columns go, the highest of these first */
} Column;

/* A table whose columns take the width they need, and shrink to fit the report. Columns with no
 * text at all are left out. */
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
