/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sentences and tables, for the terminal or, with --markdown, for a pull request. */
#ifndef FLAMEGRIND_VIEWS_DIFF_PAGE_H
#define FLAMEGRIND_VIEWS_DIFF_PAGE_H

#include "views/text/terminal.h"

void page_sentence(const Report *report, Style style, const char *format, ...) PRINTF_LIKE(3, 4);

/* Starts a section. */
void page_title(const Report *report, const char *title);

typedef struct {
    const Report *report;
    const Column *columns;
    size_t column_count, next_column;
    Table *terminal; /* NULL for Markdown */
} PageTable;

PageTable page_table(const Report *report, const Column *columns, size_t count);

/* Adds the next cell. In Markdown, those that are not aligned to the right are set as code. */
void page_cell(PageTable *table, Style style, const char *text);

/* The same for a node of a tree. Depths that would not fit are given as a number. */
void page_indented_cell(PageTable *table, uint32_t depth, const char *text);

/* Between rows, adds a remark under one column. */
void page_note(PageTable *table, size_t column, const char *text);

void page_table_end(PageTable *table);

#endif
