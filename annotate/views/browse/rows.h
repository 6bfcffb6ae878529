/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adding, ordering and finding the rows of the page that is shown. */
#ifndef FLAMEGRIND_VIEWS_BROWSE_ROWS_H
#define FLAMEGRIND_VIEWS_BROWSE_ROWS_H

#include "views/browse/browser.h"

static inline bool can_select(const Row *row) {
    return row->kind < ROW_NOTE;
}

#define add_row(browser, ...) array_push(&(browser)->rows, (Row){__VA_ARGS__})

/* A ROW_NOTE, ROW_HEADING or ROW_SOURCE. */
void add_note(Browser *browser, RowKind kind, const char *format, ...) PRINTF_LIKE(3, 4);

/* Notes, wrapped to the screen. */
void add_paragraph(Browser *browser, const char *format, ...) PRINTF_LIKE(2, 3);

void set_change(Row *row, size_t column, const Cost cost[SIDES]);

/* A row with the figures of CHANGE_FIELDS. */
Row change_row(Id index, Spot spot, const Cost cost[SIDES]);

/* Orders rows by the visit's column, if it has one. Equal rows keep their order. */
void sort_rows(Browser *browser, Row *rows, size_t count);

/* The position of the row with the same kind and index, else of the first that can be selected. */
size_t row_like(const Rows *rows, const Row *wanted);

/* The costliest of the rows that fit best: by its line, by spanning that, or by its function. NULL
 * where none does. */
const Row *row_for_spot(Browser *browser, Spot spot);

/* Whether the text, which may be NULL, holds what is being searched for. */
bool is_found(const Browser *browser, const char *text);

/* A function's short name, bold if it is yours. */
Words function_words(Browser *browser, Id function);

/* The same in a comparison, with "(new)" or "(gone)". */
Words match_words(Browser *browser, Id match, const Cost inclusive[SIDES]);

/* Page.enter for a row that leads into its spot. */
const char *enter_spot(Browser *browser, const Row *row, bool dry);

#endif
