/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/browse/grid.h"

#include "compare/verdict.h"
#include "views/browse/frame.h"
#include "views/browse/rows.h"
#include "views/text/table_cells.h"

#include <sys/param.h>

enum { SCROLL_MARGIN = 2, NARROWEST_NAME = 8 };

typedef struct {
    Browser *browser;
    Table *table;
    size_t indented;  /* the column that has the indentation */
    uint32_t outdent; /* levels that a deep tree is moved to the left */
    uint32_t most_levels, level_width;
    int *widths;
} Grid;

bool can_sort_by(const Field *field) {
    return field->format != SHOW_BAR && field->format != SHOW_TEXT;
}

const char *field_title(Browser *browser, const Field *field) {
    if (field->format != SHOW_COST) return field->column.title;
    const Event *event = this_report(browser)->selection->event;
    bool counts_runs =
        this_visit(browser)->page == &machine_page && event->measures == MEASURES_INSTRUCTIONS;
    return counts_runs ? "count" : event->title;
}

static Numeral figure_text(const Scope *scope, Format format, Cost figure, bool fallen) {
    const Report *report = scope->report;
    Cost change[SIDES] = {fallen ? figure : 0, fallen ? 0 : figure};
    bool time = report->selection->event->measures == MEASURES_TIME;
    switch (format) {
    case SHOW_HEAT:
    case SHOW_SHARE:
        return report_share(report, figure);
    case SHOW_COST:
        return report_cost(report, figure);
    case SHOW_ROUNDED_COST:
        return time ? report_cost(report, figure) : abbreviated((double)figure);
    case SHOW_ROUNDED:
        return abbreviated((double)figure);
    case SHOW_RATIO:
        return abbreviated((double)figure / 1000);
    case SHOW_CHANGE:
        return signed_cost(scope->comparison, change);
    case SHOW_CHANGE_SHARE:
        return signed_share(scope->comparison, change);
    default:
        return grouped(figure);
    }
}

static void add_figure(const Grid *grid, const Row *row, size_t column) {
    const Scope *scope = this_scope(grid->browser);
    Format format = grid->browser->fields.at[column].format;
    Cost figure = row->figures[column];
    bool fallen = row->fallen >> column & 1;
    Style style = format <= SHOW_BAR     ? heat(scope->report, figure)
                  : format < SHOW_CHANGE ? STYLE_PLAIN
                  : fallen               ? STYLE_GOOD
                                         : STYLE_HOT;
    Numeral text = figure ? figure_text(scope, format, figure, fallen) : (Numeral){""};
    if (format == SHOW_BAR)
        table_bar(grid->table, style, percent_of(figure, scope->report->selection->total) / 100);
    else if (format == SHOW_CALLS && row->inlined)
        table_cell(grid->table, STYLE_FAINT, "inlined");
    else
        table_cell(grid->table, *text.text == '<' ? STYLE_FAINT : style, "%s", text.text);
}

/* A row that is too deep or too shallow for its place says how deep it is. */
static const char *indentation(const Grid *grid, const Row *row) {
    uint32_t levels = MIN(row->depth - MIN(row->depth, grid->outdent), grid->most_levels);
    Arena *scratch = &grid->browser->scratch;
    const char *depth =
        levels + grid->outdent == row->depth ? "" : arena_format(scratch, "[%u] ", row->depth);
    return arena_format(scratch, "%*s%s", (int)(levels * grid->level_width), depth, row->mark);
}

static const char *shifted(const char *text, int columns) {
    while (columns-- > 0 && *text) text_next(&text);
    return text;
}

static void add_cells(const Grid *grid, const Row *row) {
    Browser *browser = grid->browser;
    Words words = this_visit(browser)->page->words(browser, row);
    for (size_t i = 0; i < browser->fields.count; i++) {
        Format format = browser->fields.at[i].format;
        if (format < SHOW_NAME) {
            add_figure(grid, row, i);
            continue;
        }
        const char *text = format == SHOW_NAME    ? words.name
                           : format == SHOW_PLACE ? words.place
                                                  : words.text;
        Style style = format == SHOW_NAME   ? words.name_style
                      : format == SHOW_TEXT ? words.text_style
                      : words.place_style   ? words.place_style
                                            : STYLE_PLACE;
        text = shifted(text ? text : "", format == SHOW_TEXT ? this_visit(browser)->shift : 0);
        table_indented_cell(grid->table,
                            i == grid->indented && row->mark ? indentation(grid, row) : "", style,
                            text);
    }
}

/* Rows out of sight that shape the columns too, so that scrolling seldom moves them: for each
 * figure its greatest, and the first and last few. */
static void add_samples(const Grid *grid) {
    enum { ENDS = 20 };
    const Rows *rows = &grid->browser->rows;
    const Row *greatest[MOST_FIGURES] = {0};
    for (size_t at = 0; at < rows->count; at++) {
        const Row *row = &rows->at[at];
        if (!can_select(row)) continue;
        for (size_t i = 0; i < MOST_FIGURES; i++)
            if (row->figures[i] > (greatest[i] ? greatest[i]->figures[i] : 0)) greatest[i] = row;
        if (at < ENDS || at + 1 == rows->count) add_cells(grid, row);
    }
    for (size_t i = 0; i < MOST_FIGURES; i++)
        if (greatest[i]) add_cells(grid, greatest[i]);
}

static void choose_indentation(Grid *grid) {
    Browser *browser = grid->browser;
    uint32_t room = (uint32_t)MAX(screen_width() * 3 / 5 - 22, 8), deepest = 0;
    uint32_t depth = selected_row(browser) ? selected_row(browser)->depth : 0, step = room / 2;
    array_each(row, &browser->rows) deepest = MAX(deepest, row->depth);
    grid->level_width = 2 * deepest <= room ? 2 : 1;
    grid->most_levels = room;
    grid->outdent = depth < room ? 0 : ((depth - room) / step + 1) * step;
    while (grid->indented + 1 < browser->fields.count &&
           browser->fields.at[grid->indented].format < SHOW_NAME)
        grid->indented++;
}

static int column_left(const Grid *grid, size_t column) {
    int left = TABLE_MARGIN;
    for (size_t i = 0; i < column; i++)
        if (grid->widths[i]) left += grid->widths[i] + TABLE_GAP;
    return left;
}

/* The last column runs to the edge. */
static Strip cell_strip(const Grid *grid, int screen_row, size_t column, const char *text) {
    Strip strip = {screen_row, column_left(grid, column), grid->widths[column]};
    if (grid->table->columns[column].right)
        strip.left += MAX(0, strip.width - text_width(text));
    else if (strip.width &&
             column_left(grid, column + 1) == column_left(grid, grid->table->column_count))
        strip.width = screen_width() - strip.left;
    return strip;
}

static void draw_titles(const Grid *grid, int screen_row) {
    Browser *browser = grid->browser;
    for (size_t i = 0; i < browser->fields.count; i++) {
        const char *title = grid->table->columns[i].title;
        if (!title || !grid->widths[i]) continue;
        bool sorted = this_visit(browser)->sort == (int)i;
        Strip strip = cell_strip(grid, screen_row, i, title);
        strip.width = screen_text(strip, (Look){.style = sorted ? STYLE_STRONG : STYLE_FAINT},
                                  title, CUT_END);
        if (can_sort_by(&browser->fields.at[i])) add_button(browser, strip, BUTTON_COLUMN, (int)i);
    }
}

static void draw_cells(const Grid *grid, const Cell *cells, int screen_row, size_t position) {
    Browser *browser = grid->browser;
    bool selected = position == browser->cursor;
    Strip whole = {screen_row, 0, screen_width()};
    add_button(browser, whole, BUTTON_ROW, (int)position);
    if (selected) {
        screen_fill(whole, (Look){.selected = true}, " ");
        screen_text(whole, (Look){.selected = true}, ">", CUT_END);
    }
    for (size_t i = 0; i < browser->fields.count; i++) {
        const Cell *cell = &cells[i];
        if (!grid->widths[i]) continue;
        Format format = browser->fields.at[i].format;
        Strip strip = cell_strip(grid, screen_row, i, cell->text);
        if (cell->indent && *cell->indent) {
            Strip indent = {screen_row, strip.left, strip.width - NARROWEST_NAME};
            int used = screen_text(indent, (Look){STYLE_FAINT, .selected = selected}, cell->indent,
                                   CUT_START);
            strip = (Strip){screen_row, strip.left + used, strip.width - used};
            add_button(browser, (Strip){screen_row, strip.left - 2, 2}, BUTTON_MARK, (int)position);
        }
        Look look = {cell->style, .selected = selected,
                     .found = format >= SHOW_NAME && is_found(browser, cell->text)};
        screen_text(strip, look, cell->text, grid->table->columns[i].cut);
    }
}

static void draw_note(const Browser *browser, const Row *row, int screen_row) {
    Style style = row->kind == ROW_HEADING  ? STYLE_STRONG
                  : row->kind == ROW_SOURCE ? STYLE_PLACE
                  : browser->fields.count   ? STYLE_FAINT
                                            : STYLE_PLAIN;
    screen_text((Strip){screen_row, TABLE_MARGIN, screen_width()}, (Look){.style = style},
                row->text, CUT_END);
}

static void scroll_to_cursor(Browser *browser, size_t height) {
    size_t margin = MIN(SCROLL_MARGIN, (height - 1) / 2), cursor = browser->cursor;
    if (selected_row(browser)) {
        browser->top = MIN(browser->top, cursor - MIN(cursor, margin));
        if (cursor + margin >= browser->top + height) browser->top = cursor + margin + 1 - height;
    }
    browser->top = MIN(browser->top, browser->rows.count - MIN(browser->rows.count, height));
}

/* The column that is sorted by is marked, and never dropped. The caller frees them. */
static Column *titled_columns(Browser *browser) {
    Column *columns = allocate(browser->fields.count, sizeof *columns);
    for (size_t i = 0; i < browser->fields.count; i++) {
        columns[i] = browser->fields.at[i].column;
        columns[i].title = field_title(browser, &browser->fields.at[i]);
        if (this_visit(browser)->sort != (int)i) continue;
        columns[i].title = arena_format(&browser->scratch, "%s↓", columns[i].title);
        columns[i].spare = 0;
    }
    return columns;
}

void draw_grid(Browser *browser, Area area) {
    scroll_to_cursor(browser, area.height);
    size_t end = MIN(browser->rows.count, browser->top + area.height);
    ReportOptions options = this_scope(browser)->options;
    Report fitted = *this_report(browser);
    options.full_names = false; /* a screen cuts even those */
    fitted.options = &options;
    fitted.width = screen_width();
    Column *columns = titled_columns(browser);
    Grid grid = {.browser = browser, .table = table_new(&fitted, columns, browser->fields.count)};
    choose_indentation(&grid);
    for (size_t i = browser->top; i < end; i++)
        if (can_select(&browser->rows.at[i])) add_cells(&grid, &browser->rows.at[i]);
    add_samples(&grid);
    grid.widths = table_widths(grid.table);
    draw_titles(&grid, area.top - 1);
    for (size_t i = browser->top, cell = 0; i < end; i++) {
        int screen_row = area.top + (int)(i - browser->top);
        if (!can_select(&browser->rows.at[i])) {
            draw_note(browser, &browser->rows.at[i], screen_row);
            continue;
        }
        draw_cells(&grid, &grid.table->cells.at[cell], screen_row, i);
        cell += browser->fields.count;
    }
    table_free(grid.table);
    free_each(grid.widths, columns);
}
