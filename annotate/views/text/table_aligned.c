/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A table in the terminal. Columns first shrink to their least widths, then spare ones go, and then
 * the rest shrink further. */
#include "views/text/table_cells.h"

#include <sys/param.h>

enum { NARROWEST = 6 };

typedef struct {
    const Table *table;
    int *wanted, *widths;
    int *unscoped; /* the widest text without its namespaces or directories, within reason */
} Layout;

static int total_width(const Layout *layout) {
    int total = TABLE_MARGIN - TABLE_GAP;
    for (size_t i = 0; i < layout->table->column_count; i++)
        if (layout->widths[i]) total += layout->widths[i] + TABLE_GAP;
    return total;
}

/* Takes a column from whichever is widest for its least width. False once none can give any. */
static bool shrink_one(Layout *layout, bool below_least) {
    int *widest = NULL;
    double most = 0;
    for (size_t i = 0; i < layout->table->column_count; i++) {
        int least = layout->table->columns[i].least;
        if (!least ||
            layout->widths[i] <= (below_least ? NARROWEST : MAX(least, layout->unscoped[i])))
            continue;
        double ratio = (double)layout->widths[i] / least;
        if (ratio < most) continue;
        most = ratio;
        widest = &layout->widths[i];
    }
    if (widest) --*widest;
    return widest;
}

static bool drop_one(Layout *layout) {
    size_t chosen = layout->table->column_count;
    for (size_t i = 0; i < layout->table->column_count; i++)
        if (layout->wanted[i] && layout->table->columns[i].spare &&
            (chosen == layout->table->column_count ||
             layout->table->columns[i].spare > layout->table->columns[chosen].spare))
            chosen = i;
    if (chosen == layout->table->column_count) return false;
    layout->wanted[chosen] = 0;
    memcpy(layout->widths, layout->wanted, layout->table->column_count * sizeof(int));
    return true;
}

/* The width that each column's text takes when it is cut to `limits`, or with NULL left whole. */
static void find_widths(const Layout *layout, const int *limits, int *widths) {
    size_t index = 0;
    memset(widths, 0, layout->table->column_count * sizeof *widths);
    array_each(cell, &layout->table->cells) {
        if (cell->note_column >= 0) continue;
        const Column *column = &layout->table->columns[index];
        int limit = limits ? limits[index] : row_width(layout->table->report),
            indent = cell->indent ? text_width(cell->indent) : 0;
        const char *text = limits && column->cut == CUT_SCOPES
                               ? text_without_scopes(cell->text, limit - indent)
                               : cell->text;
        int width = indent + text_width(text);
        if (!limits && column->cut == CUT_SCOPES)
            layout->unscoped[index] =
                MAX(layout->unscoped[index], MIN(indent + text_width(text_without_scopes(text, 0)),
                                                 column->least + column->least / 2));
        if (width && column->title) width = MAX(width, text_width(column->title));
        widths[index] = MAX(widths[index], MIN(width, limit));
        index = (index + 1) % layout->table->column_count;
    }
}

/* Dropping a namespace may free more than was asked for, which then goes to text that was cut. */
static void hand_back_slack(Layout *layout, int room) {
    int *limits = layout->widths;
    layout->widths = allocate(layout->table->column_count, sizeof(int));
    find_widths(layout, limits, layout->widths);
    free(limits);
    for (size_t i = layout->table->column_count; i--;)
        layout->widths[i] +=
            MAX(0, MIN(room - total_width(layout), layout->wanted[i] - layout->widths[i]));
}

static void measure(Layout *layout) {
    int room = row_width(layout->table->report);
    find_widths(layout, NULL, layout->wanted);
    memcpy(layout->widths, layout->wanted, layout->table->column_count * sizeof(int));
    if (total_width(layout) <= room) return;
    while (total_width(layout) > room &&
           (shrink_one(layout, false) || drop_one(layout) || shrink_one(layout, true)))
        continue;
    hand_back_slack(layout, room);
}

static int column_start(const Layout *layout, size_t column) {
    int start = TABLE_MARGIN;
    for (size_t i = 0; i < column; i++)
        if (layout->widths[i]) start += layout->widths[i] + TABLE_GAP;
    return start;
}

/* `at` is the column that the row has reached. Padding is written only before text. */
static void print_cell(const Layout *layout, size_t index, Cell cell, int *at) {
    const char *text = cell.text;
    const Column *column = &layout->table->columns[index];
    int width = layout->widths[index], start = column_start(layout, index);
    if (!width || !*text || start + width > row_width(layout->table->report)) return;
    if (column->right) start += MAX(0, width - text_width(text));
    fprintf(layout->table->report->out, "%*s", start - *at, "");
    int used = cell.indent ? print_styled(layout->table->report, STYLE_FAINT, cell.indent,
                                          width - MIN(NARROWEST, text_width(text)), CUT_START)
                           : 0;
    *at = start + used +
          print_styled(layout->table->report, cell.style, text, width - used, column->cut);
}

static void print_titles(const Layout *layout) {
    int at = 0;
    for (size_t i = 0; i < layout->table->column_count; i++)
        if (layout->table->columns[i].title)
            print_cell(layout, i,
                       (Cell){(char *)layout->table->columns[i].title, STYLE_FAINT, -1, NULL}, &at);
    if (at) fputc('\n', layout->table->report->out);
}

int *table_widths(const Table *table) {
    size_t count = table->column_count;
    Layout layout = {table, allocate(count, sizeof(int)), allocate(count, sizeof(int)),
                     allocate(count, sizeof(int))};
    measure(&layout);
    free_each(layout.wanted, layout.unscoped);
    return layout.widths;
}

void table_print_aligned(const Table *table) {
    const Layout *layout = &(Layout){.table = table, .widths = table_widths(table)};
    const Report *report = layout->table->report;
    size_t column = 0;
    int at = 0;
    print_titles(layout);
    array_each(cell, &layout->table->cells) {
        if (cell->note_column >= 0) {
            int start =
                *cell->text ? MIN(column_start(layout, cell->note_column), report->width / 2) : 0;
            fprintf(report->out, "%*s", start, "");
            print_styled(report, cell->style, cell->text, row_width(report) - start, CUT_END);
        } else {
            print_cell(layout, column, *cell, &at);
            column = (column + 1) % layout->table->column_count;
        }
        if (!column) {
            fputc('\n', report->out);
            at = 0;
        }
    }
    free(layout->widths);
}
