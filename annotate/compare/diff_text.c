/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/changes.h"
#include "compare/diff_views.h"
#include "compare/page.h"
#include "compare/verdict.h"

#include <math.h>

/* In percent. A different directory or environment moves counts by less than the first. */
static const double usual_threshold = 0.01, usual_tree_threshold = 0.5;

enum { SUMMARY_LINES = 8, SUMMARY_FUNCTIONS = 8, USUAL_ROWS = 30, TREE_ROWS = 100 };

static double threshold(const Comparison *comparison, double usual_percent) {
    double given = comparison->side[AFTER]->options->threshold;
    return given >= 0 ? given : usual_percent;
}

static Cost least_change(const Comparison *comparison, double usual_percent) {
    double least = ceil((double)comparison->total[BEFORE] / 100 *
                        fmin(threshold(comparison, usual_percent), 100));
    if (least >= (double)UINT64_MAX) return UINT64_MAX;
    return least < 1 ? 1 : (Cost)least;
}

static Style change_style(const Cost cost[SIDES]) {
    if (cost[AFTER] == cost[BEFORE]) return STYLE_PLAIN;
    return cost[AFTER] > cost[BEFORE] ? STYLE_HOT : STYLE_GOOD;
}

static void print_totals(const Comparison *comparison) {
    const Report *report = comparison->side[AFTER];
    const Cost *total = comparison->total;
    const char *command = profile_command(report->profile);
    const char *base_command = profile_command(comparison->side[BEFORE]->profile);
    const Strings *base = &report->options->diff;
    page_sentence(report, STYLE_STRONG, "%s%s%s %s -> %s: %s (%s)", command, command[0] ? ": " : "",
                  selected_event(report->profile)->name, report_cost(report, total[BEFORE]).text,
                  report_cost(report, total[AFTER]).text, signed_cost(comparison, total).text,
                  signed_share(comparison, total).text);
    bool other_command = base_command[0] && strcmp(command, base_command) != 0;
    page_sentence(report, STYLE_FAINT, "Before is %s%s%s%s", base->at[0],
                  base->count > 1 ? " and more" : "", other_command ? ", a run of " : "",
                  other_command ? base_command : "");
    Arena arena = {0};
    Strings caveats = comparison_caveats(comparison, &arena);
    array_each(caveat, &caveats) page_sentence(report, STYLE_WARM, "%s", *caveat);
    array_free(&caveats);
    arena_free(&arena);
    if (report->options->fail_above < 0) return;
    char *verdict = gate_sentence(comparison);
    page_sentence(report, limit_passed(comparison) ? STYLE_HOT : STYLE_GOOD, "%s", verdict);
    free(verdict);
}

/* Every table starts with these. */
#define CHANGE_COLUMNS                                                                             \
    {"change", .right = true}, {"of total", .right = true}, {"before", .right = true}, {           \
        "after", .right = true                                                                     \
    }

static Numeral brief_cost(const Report *report, Cost cost) {
    bool time = strcmp(selected_event(report->profile)->unit, "us") == 0;
    bool room = report->width >= 120 || report->options->markdown;
    return time || room ? report_cost(report, cost) : abbreviated((double)cost);
}

static void change_cells(PageTable *table, const Comparison *comparison, const Cost cost[SIDES]) {
    page_cell(table, change_style(cost), signed_cost(comparison, cost).text);
    page_cell(table, change_style(cost), signed_share(comparison, cost).text);
    page_cell(table, STYLE_PLAIN, brief_cost(table->report, cost[BEFORE]).text);
    page_cell(table, STYLE_PLAIN, brief_cost(table->report, cost[AFTER]).text);
}

/* The changed rows that a table leaves out. */
typedef struct {
    size_t count;
    Cost cost[SIDES];
} Rest;

static void add_to_rest(Rest *rest, const Cost cost[SIDES]) {
    if (!change_size(cost)) return;
    rest->count++;
    rest->cost[BEFORE] += cost[BEFORE];
    rest->cost[AFTER] += cost[AFTER];
}

static void print_rest(const Comparison *comparison, const char *noun, size_t shown,
                       const Rest *rest) {
    const Report *report = comparison->side[AFTER];
    if (!shown && !rest->count)
        page_sentence(report, STYLE_PLAIN, "No %s changed.", noun);
    else if (!shown)
        page_sentence(report, STYLE_PLAIN, "No %s changed by %g%% of the total or more.", noun,
                      threshold(comparison, usual_threshold));
    if (rest->count)
        page_sentence(report, STYLE_FAINT, "%s smaller change%s: %s", grouped(rest->count).text,
                      rest->count == 1 ? "" : "s", signed_cost(comparison, rest->cost).text);
}

/* Lines */

static const char *line_text(const Comparison *comparison, const LineChange *line, Side side) {
    const Line *place = &line->place[side];
    if (place->file == NONE) return "";
    const SourceText *text = source_text(comparison->side[side]->sources, place->file);
    if (!text || text->newer || place->number - 1 >= text->lines.count) return "";
    const char *source = text->lines.at[place->number - 1];
    return source + strspn(source, " ");
}

static void line_row(PageTable *table, const Comparison *comparison, const LineChange *line) {
    enum { LINE_COLUMN = 4 };
    Side side = line_side(line);
    const char *text = line_text(comparison, line, side);
    const char *old_text = line_text(comparison, line, BEFORE);
    Arena arena = {0};
    change_cells(table, comparison, line->own);
    page_cell(table, STYLE_PLACE,
              arena_format(&arena, "%s:%u",
                           short_path(comparison->side[side]->names, line->place[side].file),
                           line->place[side].number));
    page_cell(table, STYLE_PLAIN, routine_short_name(comparison, line->routine));
    const char *mark = side == BEFORE ? "gone: " : "";
    if (table->column_count > LINE_COLUMN + 2)
        page_cell(table, STYLE_PLAIN, arena_format(&arena, "%s%s", text[0] ? mark : "", text));
    else if (text[0])
        page_note(table, 1, arena_format(&arena, "%s%s", mark[0] ? mark : "      ", text));
    if (text[0] && old_text[0] && strcmp(text, old_text) != 0)
        page_note(table, table->column_count > LINE_COLUMN + 2 ? LINE_COLUMN + 2 : 1,
                  arena_format(&arena, "was:  %s", old_text));
    arena_free(&arena);
}

static void print_lines(const Comparison *comparison, size_t usual_rows) {
    static const Column columns[] = {CHANGE_COLUMNS,
                                     {"line", .cut = CUT_START, .least = 16},
                                     {"function", .cut = CUT_MIDDLE, .least = 12},
                                     {"source", .least = 30}};
    const Report *report = comparison->side[AFTER];
    LineChanges lines = line_changes(comparison);
    size_t shown = 0, top = report_top(report, usual_rows);
    Cost least = least_change(comparison, usual_threshold);
    while (shown < lines.rows.count && shown < top &&
           change_size(lines.rows.at[shown].own) >= least)
        shown++;
    Rest rest = {0};
    for (size_t i = shown; i < lines.rows.count; i++) add_to_rest(&rest, lines.rows.at[i].own);

    page_title(report, "Your lines, by change in own cost");
    if (shown) {
        /* On a narrow screen the source goes under its row. */
        bool room = report->width >= 140 || report->options->markdown;
        PageTable table = page_table(report, columns, COUNT_OF(columns) - !room);
        for (size_t i = 0; i < shown; i++) line_row(&table, comparison, &lines.rows.at[i]);
        page_table_end(&table);
    }
    if (lines.rows.count)
        print_rest(comparison, "line", shown, &rest);
    else
        page_sentence(report, STYLE_PLAIN,
                      "Neither profile has a line of your code: build with -g, or use --mine.");
    if (change_size(lines.runtime))
        page_sentence(report, STYLE_FAINT, "Start-up and runtime: %s",
                      signed_cost(comparison, lines.runtime).text);
    array_free(&lines.rows);
}

/* Functions */

static const char *presence(const Cost inclusive[SIDES]) {
    if (!inclusive[BEFORE]) return " (new)";
    return inclusive[AFTER] ? "" : " (gone)";
}

static void name_cell(PageTable *table, const Comparison *comparison, Id routine, int indent,
                      const Cost inclusive[SIDES]) {
    char *name = format_string("%*s%s%s", indent, "", routine_short_name(comparison, routine),
                               presence(inclusive));
    page_cell(table, STYLE_PLAIN, name);
    free(name);
}

static void print_functions(const Comparison *comparison, size_t usual_rows) {
    static const Column columns[] = {
        CHANGE_COLUMNS, {"inclusive", .right = true}, {"function", .cut = CUT_MIDDLE, .least = 16}};
    const Report *report = comparison->side[AFTER];
    FunctionChanges functions = function_changes(comparison);
    size_t shown = 0, top = report_top(report, usual_rows);
    Cost least = least_change(comparison, usual_threshold);
    while (shown < functions.count && shown < top && change_size(functions.at[shown].self) >= least)
        shown++;
    Rest rest = {0};
    for (size_t i = shown; i < functions.count; i++) add_to_rest(&rest, functions.at[i].self);

    page_title(report, "Functions, by change in self cost");
    if (shown) {
        PageTable table = page_table(report, columns, COUNT_OF(columns));
        for (const FunctionChange *row = functions.at; row < functions.at + shown; row++) {
            change_cells(&table, comparison, row->self);
            page_cell(&table, change_style(row->inclusive),
                      signed_share(comparison, row->inclusive).text);
            name_cell(&table, comparison, row->routine, 0, row->inclusive);
        }
        page_table_end(&table);
    }
    print_rest(comparison, "function", shown, &rest);
    array_free(&functions);
}

/* The views */

void compare_summary(const Comparison *comparison) {
    print_totals(comparison);
    print_lines(comparison, SUMMARY_LINES);
    print_functions(comparison, SUMMARY_FUNCTIONS);
}

void compare_lines(const Comparison *comparison) {
    print_totals(comparison);
    print_lines(comparison, USUAL_ROWS);
}

void compare_functions(const Comparison *comparison) {
    print_totals(comparison);
    print_functions(comparison, USUAL_ROWS);
}

void compare_tree(const Comparison *comparison) {
    static const Column columns[] = {CHANGE_COLUMNS, {"function", .least = 20}};
    const Report *report = comparison->side[AFTER];
    bool inverted = report->options->inverted;
    TreeChanges whole = tree_changes(comparison, inverted);
    TreeChanges tree = changed_subtree(&whole, least_change(comparison, usual_tree_threshold));
    size_t changed = tree.count - 1, top = report_top(report, TREE_ROWS);
    size_t shown = changed < top ? changed : top;

    print_totals(comparison);
    page_title(report, inverted ? "Functions and their callers, by change in cost"
                                : "Calls, by change in inclusive cost");
    if (shown) {
        PageTable table = page_table(report, columns, COUNT_OF(columns));
        for (const NodeChange *node = tree.at + 1; node <= tree.at + shown; node++) {
            change_cells(&table, comparison, node->inclusive);
            name_cell(&table, comparison, node->routine, (int)node->depth - 1, node->inclusive);
        }
        page_table_end(&table);
    }
    if (shown < changed)
        page_sentence(report, STYLE_FAINT, "%s more rows: use --top=0 or a higher --threshold.",
                      grouped(changed - shown).text);
    page_sentence(
        report, STYLE_FAINT,
        shown ? "Calls that changed by less than %g%% of the total count in the row above them."
              : "No call changed by %g%% of the total or more.",
        threshold(comparison, usual_tree_threshold));
    array_free(&tree);
    array_free(&whole);
}
