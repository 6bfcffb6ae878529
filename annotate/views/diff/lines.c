/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/repeat_changes.h"
#include "views/diff/parts.h"
#include "views/view.h"

enum { USUAL_ROWS = 30 };

enum { SOURCE_COLUMN = 6 };

/* Without a column for it, the source goes under its row. */
static void add_source(Table *table, bool has_column, const char *label, const char *text,
                       bool first) {
    char *labelled = format_string("%-*s%s", label[0] || !has_column ? 6 : 0, label, text);
    if (has_column && first)
        table_cell(table, STYLE_PLAIN, "%s", labelled);
    else if (label[0] || text[0])
        table_note(table, has_column ? SOURCE_COLUMN : 0, STYLE_FAINT, "%s", labelled);
    free(labelled);
}

static void add_line(Table *table, bool has_column, const Comparison *comparison,
                     const LineChange *line) {
    Side side = line_side(line);
    char *place = line_change_place(comparison, line);
    change_cells(table, comparison, line->own);
    table_cell(table, STYLE_PLACE, "%s", place);
    table_cell(table, STYLE_PLAIN, "%s", match_short_name(comparison, line->match));
    free(place);
    const char *was = line_change_was(comparison, line);
    add_source(table, has_column, side == BEFORE ? "gone:" : "",
               line_change_text(comparison, line, side), true);
    if (was) add_source(table, has_column, "was:", was, false);
}

void print_line_changes(const Comparison *comparison, size_t usual_rows) {
    static const Column columns[] = {CHANGE_COLUMNS,
                                     {"line", .cut = CUT_START, .least = 16},
                                     {"function", .cut = CUT_MIDDLE, .least = 12},
                                     {"source", .least = 30}};
    const Report *report = comparison->side[AFTER];
    LineChanges lines = line_changes(comparison);
    size_t shown = 0, top = report_top(report, usual_rows);
    Cost least = least_change(comparison, USUAL_THRESHOLD);
    while (shown < lines.rows.count && shown < top &&
           change_size(lines.rows.at[shown].own) >= least)
        shown++;
    Rest rest = {0};
    for (size_t i = shown; i < lines.rows.count; i++) add_to_rest(&rest, lines.rows.at[i].own);

    print_section(report, "Your lines, by change in own cost");
    if (shown) {
        /* On a narrow screen the source goes under its row. */
        bool room = report->width >= 140 || report->options->markdown;
        Table *table = table_new(report, columns, COUNT_OF(columns) - !room);
        Repeats repeats = repeats_new(comparison);
        for (const LineChange *line = lines.rows.at; line < lines.rows.at + shown; line++) {
            Cost counts[SIDES];
            add_line(table, room, comparison, line);
            if (repeats_decide(&repeats, comparison, line, counts))
                table_note(table, room ? SOURCE_COLUMN : 0, STYLE_WARM,
                           "%*s└ %s repeats of a rep instruction", room ? 0 : 6, "",
                           signed_cost(comparison, counts).text);
        }
        repeats_free(&repeats);
        table_print(table);
    }
    if (lines.rows.count)
        print_rest(comparison, "line", shown, &rest);
    else
        print_paragraph(report, STYLE_PLAIN,
                        "Neither profile has a line of your code: build with -g, or use --mine.");
    if (change_size(lines.runtime))
        print_paragraph(report, STYLE_FAINT, "Start-up and runtime: %s",
                        signed_cost(comparison, lines.runtime).text);
    array_free(&lines.rows);
}

void compare_lines(const Comparison *comparison) {
    print_totals(comparison);
    print_line_changes(comparison, USUAL_ROWS);
}
