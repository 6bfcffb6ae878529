/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/text/table.h"

#include "views/text/table_cells.h"

#include <sys/param.h>

enum { BAR_WIDTH = 8 };

Table *table_new(const Report *report, const Column *columns, size_t count) {
    Table *table = allocate(1, sizeof *table);
    *table = (Table){.report = report, .columns = columns, .column_count = count};
    return table;
}

void table_cell(Table *table, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    array_push(&table->cells, (Cell){format_arguments(format, arguments), style, -1, NULL});
    va_end(arguments);
}

void table_note(Table *table, size_t column, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    array_push(&table->cells,
               (Cell){format_arguments(format, arguments), style, (int)column, NULL});
    va_end(arguments);
}

void table_indented_cell(Table *table, const char *indent, Style style, const char *text) {
    array_push(&table->cells, (Cell){copy_string(text), style, -1, copy_string(indent)});
}

void table_share(Table *table, Cost cost) {
    table_cell(table, heat(table->report, cost), "%s", report_share(table->report, cost).text);
}

/* Only whole and half blocks: Windows' console fonts lack the other eighths. */
void table_bar(Table *table, Style style, double fraction) {
    char bar[4 * BAR_WIDTH + 1], *end = bar;
    int halves = fraction > 0 ? (int)(MIN(fraction, 1) * 2 * BAR_WIDTH + 0.5) : 0;
    for (; halves > 0; halves -= 2) end = stpcpy(end, halves > 1 ? "█" : "▌");
    *end = '\0';
    table_cell(table, style, "%s", bar);
}

void table_print(Table *table) {
    (table->report->options->markdown ? table_print_markdown : table_print_aligned)(table);
    table_free(table);
}

void table_free(Table *table) {
    array_each(cell, &table->cells) free_each(cell->text, cell->indent);
    array_free(&table->cells);
    free(table);
}
