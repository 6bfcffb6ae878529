/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A table in Markdown. */
#include "views/text/markdown.h"
#include "views/text/table_cells.h"

static void put_cell(const Table *table, size_t column, const char *indent, const char *text) {
    FILE *out = table->report->out;
    char *whole = format_string("%s%s", indent ? indent : "", text), *rest = whole;
    fputs("| ", out);
    if (table->columns[column].right) {
        markdown_put_prose(out, whole);
    } else {
        for (; *rest == ' '; rest++) fputs("&ensp;", out);
        markdown_put_code(out, rest);
    }
    fputs(column + 1 < table->column_count ? " " : " |\n", out);
    free(whole);
}

/* A cell cannot span columns, so a note goes in the last, which is the widest. */
static void put_note(const Table *table, const char *text) {
    for (size_t i = 0; i < table->column_count; i++)
        put_cell(table, i, NULL, i + 1 == table->column_count ? text : "");
}

void table_print_markdown(const Table *table) {
    FILE *out = table->report->out;
    const Column *columns = table->columns;
    for (size_t i = 0; i < table->column_count; i++)
        fprintf(out, "| %s ", columns[i].title ? columns[i].title : "");
    fputs("|\n", out);
    for (size_t i = 0; i < table->column_count; i++) fputs(columns[i].right ? "|--:" : "|---", out);
    fputs("|\n", out);
    size_t column = 0;
    array_each(cell, &table->cells) {
        if (cell->note_column >= 0) {
            put_note(table, cell->text);
            continue;
        }
        put_cell(table, column, cell->indent, cell->text);
        column = column + 1 < table->column_count ? column + 1 : 0;
    }
    fputc('\n', out);
}
