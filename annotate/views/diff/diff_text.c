/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/changes.h"
#include "compare/verdict.h"
#include "views/diff/diff_views.h"
#include "views/diff/page.h"

#include <math.h>

/* In percent. A different directory or environment moves counts by less than the first. */
static const double usual_threshold = 0.01, usual_tree_threshold = 0.5;

enum { SUMMARY_LINES = 6, SUMMARY_FUNCTIONS = 6, USUAL_ROWS = 30, TREE_ROWS = 50 };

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
    page_sentence(report, STYLE_STRONG, "%s%s%s %s → %s: %s (%s)", command, command[0] ? ": " : "",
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
        page_sentence(report, STYLE_FAINT, "%s: %s", counted(rest->count, "smaller change").text,
                      signed_cost(comparison, rest->cost).text);
}

/* Lines */

static const char *side_text(const Comparison *comparison, const LineChange *line, Side side) {
    const Line *place = &line->place[side];
    if (place->file == NONE) return "";
    if (!place->number) return "(at no known line)";
    const Strings *text = text_as_built(comparison->side[side], place->file);
    if (!text || place->number > text->count) return "";
    const char *source = text->at[place->number - 1];
    return source + strspn(source, " ");
}

enum { SOURCE_COLUMN = 6 };

/* Without a column for it, the source goes under its row. */
static void add_source(PageTable *table, const char *label, const char *text, bool first) {
    bool has_column = table->column_count > SOURCE_COLUMN;
    char *labelled = format_string("%-*s%s", label[0] || !has_column ? 6 : 0, label, text);
    if (has_column && first)
        page_cell(table, STYLE_PLAIN, labelled);
    else if (label[0] || text[0])
        page_note(table, has_column ? SOURCE_COLUMN : 0, labelled);
    free(labelled);
}

static void line_row(PageTable *table, const Comparison *comparison, const LineChange *line) {
    Side side = line_side(line);
    char *place = line_change_place(comparison, line);
    change_cells(table, comparison, line->own);
    page_cell(table, STYLE_PLACE, place);
    page_cell(table, STYLE_PLAIN, routine_short_name(comparison, line->routine));
    free(place);
    const char *text = side_text(comparison, line, side);
    const char *old_text = side_text(comparison, line, BEFORE);
    add_source(table, side == BEFORE ? "gone:" : "", text, true);
    if (text[0] && old_text[0] && strcmp(text, old_text) != 0)
        add_source(table, "was:", old_text, false);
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

static void name_cell(PageTable *table, const Comparison *comparison, Id routine, uint32_t indent,
                      const Cost inclusive[SIDES]) {
    char *name =
        format_string("%s%s", routine_short_name(comparison, routine), presence(inclusive));
    page_indented_cell(table, indent, name);
    free(name);
}

static void print_functions(const Comparison *comparison, size_t usual_rows) {
    static const Column columns[] = {
        CHANGE_COLUMNS, {"inclusive", .right = true}, {"function", .cut = CUT_START, .least = 16}};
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
    static const Column columns[] = {CHANGE_COLUMNS, {"function", .cut = CUT_START, .least = 20}};
    const Report *report = comparison->side[AFTER];
    bool inverted = report->options->inverted;
    TreeChanges whole = tree_changes(comparison);
    TreeLimits limits = {least_change(comparison, usual_tree_threshold),
                         report_top(report, TREE_ROWS),
                         .libraries = inverted || report->options->threshold >= 0};
    if (inverted) {
        TreeChanges top_down = whole;
        whole = inverted_changes(comparison, &top_down, self_change, limits.least);
        array_free(&top_down);
    }
    size_t left_out;
    TreeChanges tree = changed_subtree(comparison, &whole, limits, &left_out);
    size_t shown = tree.count - 1;

    print_totals(comparison);
    page_title(report, inverted ? "Functions and their callers, by change in cost"
                                : "Calls, by change in inclusive cost");
    if (shown) {
        PageTable table = page_table(report, columns, COUNT_OF(columns));
        for (const NodeChange *node = tree.at + 1; node <= tree.at + shown; node++) {
            change_cells(&table, comparison, node->inclusive);
            name_cell(&table, comparison, node->routine, node->depth - 1, node->inclusive);
        }
        page_table_end(&table);
    }
    if (left_out)
        page_sentence(report, STYLE_FAINT, "Left out: %s, which --top=0 shows.",
                      counted(left_out, "smaller change").text);
    double percent = threshold(comparison, usual_tree_threshold);
    if (shown)
        page_sentence(report, STYLE_FAINT,
                      "Changes below %g%% of the total%s count in their parent's row.", percent,
                      limits.libraries ? "" : ", and inside new or gone library calls,");
    else
        page_sentence(report, STYLE_PLAIN, "No call changed by %g%% of the total or more.",
                      percent);
    array_free(&tree);
    array_free(&whole);
}
