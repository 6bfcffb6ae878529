/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/browse/rows.h"

#include "views/text/parts.h"

#include <sys/param.h>

static void push_note(Browser *browser, RowKind kind, const char *text, size_t length) {
    add_row(browser, kind, NONE, NO_SPOT, .text = arena_copy(&browser->texts, text, length));
}

void add_note(Browser *browser, RowKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_arguments(format, arguments);
    va_end(arguments);
    push_note(browser, kind, text, strlen(text));
    free(text);
}

void add_paragraph(Browser *browser, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_arguments(format, arguments);
    va_end(arguments);
    for (char *row = text; *row;) {
        char *end = row_end(row, screen_width() - 2);
        push_note(browser, ROW_NOTE, row, end - row);
        row = *end ? end + 1 : end;
    }
    free(text);
}

void set_change(Row *row, size_t column, const Cost cost[SIDES]) {
    row->figures[column] = change_size(cost);
    row->fallen |= (cost[AFTER] < cost[BEFORE]) << column;
}

Row change_row(Id index, Spot spot, const Cost cost[SIDES]) {
    Row row = {ROW_ITEM, index, spot, .figures = {[2] = cost[BEFORE], cost[AFTER]}};
    set_change(&row, 0, cost);
    set_change(&row, 1, cost);
    return row;
}

typedef struct {
    Cost figure;
    const char *text;
    size_t position;
} SortKey;

static int key_order(const void *a, const void *b) {
    const SortKey *left = a, *right = b;
    int order = ORDER(right->figure, left->figure);
    if (!order) order = ORDER(!left->text, !right->text);
    if (!order && left->text) order = strverscmp(left->text, right->text);
    return order ? order : ORDER(left->position, right->position);
}

void sort_rows(Browser *browser, Row *rows, size_t count) {
    const Visit *visit = this_visit(browser);
    if (visit->sort == UNSORTED || (size_t)visit->sort >= browser->fields.count || count < 2)
        return;
    Format format = browser->fields.at[visit->sort].format;
    SortKey *keys = allocate(count, sizeof *keys);
    Row *unsorted = memcpy(allocate(count, sizeof *rows), rows, count * sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        keys[i].position = i;
        if (format < SHOW_NAME) {
            keys[i].figure = rows[i].figures[visit->sort];
            continue;
        }
        Words words = visit->page->words(browser, &rows[i]);
        keys[i].text = format == SHOW_NAME ? words.name : words.place;
    }
    qsort(keys, count, sizeof *keys, key_order);
    for (size_t i = 0; i < count; i++) rows[i] = unsorted[keys[i].position];
    free_each(keys, unsorted);
}

size_t row_like(const Rows *rows, const Row *wanted) {
    size_t first = rows->count;
    for (size_t i = 0; i < rows->count; i++) {
        if (!can_select(&rows->at[i])) continue;
        if (rows->at[i].kind == wanted->kind && rows->at[i].index == wanted->index) return i;
        first = MIN(first, i);
    }
    return first == rows->count ? 0 : first;
}

/* 0 where it does not fit at all. */
static int fit(const Profile *profile, const Row *row, Spot spot) {
    int of_function = spot.function != NONE && row->spot.function == spot.function;
    if (spot.line == NONE || row->spot.line == NONE) return of_function;
    if (row->spot.line == spot.line) return 4 + of_function;
    Line first = profile->lines.at[row->spot.line], line = profile->lines.at[spot.line];
    bool spans =
        first.file == line.file && first.number <= line.number && line.number <= row->last_line;
    return 2 * spans + of_function;
}

const Row *row_for_spot(Browser *browser, Spot spot) {
    const Profile *profile = this_report(browser)->profile;
    const Row *best = NULL;
    int best_fit = 0;
    array_each(row, &browser->rows) {
        int its = row->kind == ROW_ITEM ? fit(profile, row, spot) : 0;
        if (its > best_fit || (best && its == best_fit && row->figures[0] > best->figures[0])) {
            best = row;
            best_fit = its;
        }
    }
    return best;
}

bool is_found(const Browser *browser, const char *text) {
    return text && *browser->query && strcasestr(text, browser->query);
}

Words function_words(Browser *browser, Id function) {
    const Report *report = this_report(browser);
    return (Words){.name = short_name(report->names, function),
                   .name_style = function_style(report, function)};
}

Words match_words(Browser *browser, Id match, const Cost inclusive[SIDES]) {
    const Comparison *comparison = this_scope(browser)->comparison;
    Side side = match_side(comparison, match);
    const char *presence = match_presence(comparison, match, inclusive);
    return (Words){.name = arena_format(&browser->scratch, "%s%s",
                                        match_short_name(comparison, match), presence),
                   .name_style = function_style(comparison->side[side],
                                                comparison->matches.at[match].function[side])};
}

const char *enter_spot(Browser *browser, const Row *row, bool dry) {
    (void)row;
    return go_into(browser, selected_spot(browser), dry);
}
