/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/text/terminal.h"

#include <sys/param.h>

enum { GAP = 2, MARGIN = 1, BAR_WIDTH = 8, NARROWEST = 6 };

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
    int *wanted, *widths;
    int *unscoped; /* the widest text without its namespaces or directories, within reason */
    ARRAY(Cell) cells;
};

Table *table_new(const Report *report, const Column *columns, size_t count) {
    Table *table = allocate(1, sizeof *table);
    *table = (Table){.report = report,
                     .columns = columns,
                     .column_count = count,
                     .wanted = allocate(count, sizeof(int)),
                     .unscoped = allocate(count, sizeof(int)),
                     .widths = allocate(count, sizeof(int))};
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

static int total_width(const Table *table) {
    int total = MARGIN - GAP;
    for (size_t i = 0; i < table->column_count; i++)
        if (table->widths[i]) total += table->widths[i] + GAP;
    return total;
}

/* Takes a column from whichever is widest for its least width. False once none can give any. */
static bool shrink_one(Table *table, bool below_least) {
    int *widest = NULL;
    double most = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        int least = table->columns[i].least;
        if (!least ||
            table->widths[i] <= (below_least ? NARROWEST : MAX(least, table->unscoped[i])))
            continue;
        double ratio = (double)table->widths[i] / least;
        if (ratio < most) continue;
        most = ratio;
        widest = &table->widths[i];
    }
    if (widest) --*widest;
    return widest;
}

static bool drop_one(Table *table) {
    size_t chosen = table->column_count;
    for (size_t i = 0; i < table->column_count; i++)
        if (table->wanted[i] && table->columns[i].spare &&
            (chosen == table->column_count ||
             table->columns[i].spare > table->columns[chosen].spare))
            chosen = i;
    if (chosen == table->column_count) return false;
    table->wanted[chosen] = 0;
    memcpy(table->widths, table->wanted, table->column_count * sizeof(int));
    return true;
}

/* The width that each column's text takes when it is cut to `limits`, or with NULL left whole. */
static void find_widths(const Table *table, const int *limits, int *widths) {
    size_t index = 0;
    memset(widths, 0, table->column_count * sizeof *widths);
    array_each(cell, &table->cells) {
        if (cell->note_column >= 0) continue;
        const Column *column = &table->columns[index];
        int limit = limits ? limits[index] : row_width(table->report),
            indent = cell->indent ? text_width(cell->indent) : 0;
        const char *text = limits && column->cut == CUT_SCOPES
                               ? text_without_scopes(cell->text, limit - indent)
                               : cell->text;
        int width = indent + text_width(text);
        if (!limits && column->cut == CUT_SCOPES)
            table->unscoped[index] =
                MAX(table->unscoped[index], MIN(indent + text_width(text_without_scopes(text, 0)),
                                                column->least + column->least / 2));
        if (width && column->title) width = MAX(width, text_width(column->title));
        widths[index] = MAX(widths[index], MIN(width, limit));
        index = (index + 1) % table->column_count;
    }
}

/* Dropping a namespace may free more than was asked for, which then goes to text that was cut. */
static void hand_back_slack(Table *table, int room) {
    int *limits = table->widths;
    table->widths = allocate(table->column_count, sizeof(int));
    find_widths(table, limits, table->widths);
    free(limits);
    for (size_t i = table->column_count; i--;)
        table->widths[i] +=
            MAX(0, MIN(room - total_width(table), table->wanted[i] - table->widths[i]));
}

static void measure(Table *table) {
    int room = row_width(table->report);
    find_widths(table, NULL, table->wanted);
    memcpy(table->widths, table->wanted, table->column_count * sizeof(int));
    if (total_width(table) <= room) return;
    while (total_width(table) > room &&
           (shrink_one(table, false) || drop_one(table) || shrink_one(table, true)))
        continue;
    hand_back_slack(table, room);
}

static int column_start(const Table *table, size_t column) {
    int start = MARGIN;
    for (size_t i = 0; i < column; i++)
        if (table->widths[i]) start += table->widths[i] + GAP;
    return start;
}

/* `at` is the column that the row has reached. Padding is written only before text. */
static void print_cell(const Table *table, size_t index, Cell cell, int *at) {
    const char *text = cell.text;
    const Column *column = &table->columns[index];
    int width = table->widths[index], start = column_start(table, index);
    if (!width || !*text || start + width > row_width(table->report)) return;
    if (column->right) start += MAX(0, width - text_width(text));
    fprintf(table->report->out, "%*s", start - *at, "");
    int used = cell.indent ? print_styled(table->report, STYLE_FAINT, cell.indent,
                                          width - MIN(NARROWEST, text_width(text)), CUT_START)
                           : 0;
    *at = start + used + print_styled(table->report, cell.style, text, width - used, column->cut);
}

static void print_titles(const Table *table) {
    int at = 0;
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].title)
            print_cell(table, i, (Cell){(char *)table->columns[i].title, STYLE_FAINT, -1, NULL},
                       &at);
    if (at) fputc('\n', table->report->out);
}

void table_print(Table *table) {
    const Report *report = table->report;
    size_t column = 0;
    int at = 0;
    measure(table);
    print_titles(table);
    array_each(cell, &table->cells) {
        if (cell->note_column >= 0) {
            int start =
                *cell->text ? MIN(column_start(table, cell->note_column), report->width / 2) : 0;
            fprintf(report->out, "%*s", start, "");
            print_styled(report, cell->style, cell->text, row_width(report) - start, CUT_END);
        } else {
            print_cell(table, column, *cell, &at);
            column = (column + 1) % table->column_count;
        }
        if (!column) {
            fputc('\n', report->out);
            at = 0;
        }
        free(cell->text);
        free(cell->indent);
    }
    array_free(&table->cells);
    free(table->wanted);
    free(table->unscoped);
    free(table->widths);
    free(table);
}
