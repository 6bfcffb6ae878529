/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tables of lines, loops and functions. */
#include "analyse/cutoff.h"
#include "analyse/functions.h"
#include "compare/changes.h"
#include "report/line_rows.h"
#include "report/loop_rows.h"
#include "views/page/sections.h"

#include <string.h>

enum { MOST_LINES = 12000, MOST_LOOPS = 2000, MOST_FUNCTIONS = 8000, MOST_VALUES = 5 };

/* Loops are not sought in machine functions under a millionth of the total. */
enum { LOOP_SEARCH_DIVISOR = 1000000 };

typedef struct {
    const char *name, *kind;
} Heading;

typedef struct {
    Shown shown; /* its function is NONE where the row is no one function's */
    const Report *line_report;
    Line line;
    uint32_t last_line, depth;
    char *place; /* what stands in for an unknown line, or NULL */
    Cost weight; /* the heaviest rows are kept */
    int64_t values[MOST_VALUES];
    double ratio; /* the value of a column of the kind "ratio" */
} Row;

typedef struct {
    const Report *report;
    const char *key;
    Heading headings[MOST_VALUES]; /* one with no name leaves its column out */
    bool nested;                   /* the rows are a tree, in depth-first order */
    ARRAY(Row) rows;
} Sheet;

static void put_row(Page *page, const Sheet *sheet, const Row *row) {
    Json *json = &page->json;
    json_array(json, NULL);
    json_signed(json, NULL,
                row->shown.function == NONE ? -1 : (int64_t)page_frame(page, row->shown));
    page_put_line(page, row->line_report, row->line);
    json_number(json, NULL, row->last_line);
    json_number(json, NULL, row->depth);
    json_text(json, NULL, row->place ? row->place : "");
    json_array(json, NULL);
    for (size_t i = 0; i < MOST_VALUES; i++) {
        if (!sheet->headings[i].name) continue;
        if (strcmp(sheet->headings[i].kind, "ratio") == 0)
            json_formatted(json, NULL, "%.9g", row->ratio);
        else
            json_signed(json, NULL, row->values[i]);
    }
    json_end(json);
    json_end(json);
}

static void put_headings(Json *json, const Sheet *sheet) {
    json_array(json, "columns");
    for (size_t i = 0; i < MOST_VALUES; i++) {
        if (!sheet->headings[i].name) continue;
        json_object(json, NULL);
        json_text(json, "name", sheet->headings[i].name);
        json_text(json, "kind", sheet->headings[i].kind);
        json_end(json);
    }
    json_end(json);
}

static void take_sheet(Page *page, Sheet *sheet, size_t usual_most) {
    const Report *report = sheet->report;
    Json *json = &page->json;
    page_object(page, sheet->key);
    put_headings(json, sheet);
    json_flag(json, "nested", sheet->nested);
    Cutoff cutoff = array_cutoff(&sheet->rows, weight, report_top(report, usual_most));
    json_array(json, "rows");
    array_each(row, &sheet->rows) {
        if (cutoff_keeps(&cutoff, row->weight)) put_row(page, sheet, row);
        free(row->place);
    }
    size_t left_out = sheet->rows.count - json_count(json);
    json_end(json);
    json_take_text(json, "note",
                   left_out ? format_string("%s %s of at most %s %s each are left out.",
                                            grouped(left_out).text, sheet->key,
                                            report_cost(report, cutoff.size).text,
                                            report->selection->event->noun)
                            : copy_string(""));
    json_end(json);
    array_free(&sheet->rows);
}

static Row row_at(const Report *report, Id function, Id line, Cost weight) {
    return (Row){
        {report, function, false}, report, report->profile->lines.at[line], .weight = weight};
}

static void add_row(Sheet *sheet, Row row, const Cost values[MOST_VALUES]) {
    for (size_t i = 0; i < MOST_VALUES; i++) row.values[i] = (int64_t)values[i];
    array_push(&sheet->rows, row);
}

static void put_lines(Page *page, const Report *report, double share) {
    Sheet sheet = {report, "lines", .headings = {{0}, {"self", "cost"}, {"inclusive", "cost"}}};
    LineCosts lines = line_rows(report);
    if (ranked_by_own(report, &lines)) sheet.headings[0] = (Heading){"own", "cost"};
    array_each(line, &lines.rows) {
        if (line->executions) sheet.headings[3] = (Heading){"runs", "count"};
        Row row = row_at(report, line->function, line->line, line->inclusive);
        if (line->line == UNKNOWN_LINE) row.place = copy_string(line_row_place(report, line));
        add_row(&sheet, row,
                (Cost[MOST_VALUES]){line->own, line->self, line->inclusive, line->executions});
    }
    array_free(&lines.rows);
    take_sheet(page, &sheet, share * MOST_LINES);
}

static void put_loops(Page *page, const Report *report, double share) {
    if (report->profile->sampled || report->profile->estimated) return;
    Sheet sheet = {
        report,
        "loops",
        {{"inclusive", "cost"}, {"self", "cost"}, {"entries", "count"}, {"iterations", "count"}},
        .nested = true};
    if (has_cost_per_iteration(report)) sheet.headings[4] = (Heading){"each", "ratio"};
    Loops loops = find_loops(report->selection, report->selection->total / LOOP_SEARCH_DIVISOR);
    array_each(loop, &loops) {
        LoopRow shown = loop_row(report, loop);
        Row row = row_at(report, loop->function, shown.line, loop->inclusive);
        row.last_line = shown.last_line;
        row.depth = loop->depth;
        row.ratio = shown.each;
        if (shown.line == UNKNOWN_LINE) row.place = loop_place(report, loop);
        add_row(&sheet, row,
                (Cost[MOST_VALUES]){loop->inclusive, loop->self, loop->entries, loop->iterations});
    }
    array_free(&loops);
    take_sheet(page, &sheet, share * MOST_LOOPS);
}

static void put_functions(Page *page, const Report *report, double share) {
    Sheet sheet = {report, "functions", .headings = {{"self", "cost"}, {0}, {"inclusive", "cost"}}};
    FunctionCosts functions = function_costs(report->selection);
    array_each(it, &functions) {
        if (it->own) sheet.headings[1] = (Heading){"own", "cost"};
        if (it->calls) sheet.headings[3] = (Heading){"calls", "count"};
        Id line = report->profile->functions.at[it->function].line;
        Row row = row_at(report, it->function, line, it->inclusive);
        if (line == UNKNOWN_LINE) row.place = copy_string(function_place(report, it->function));
        add_row(&sheet, row, (Cost[MOST_VALUES]){it->self, it->own, it->inclusive, it->calls});
    }
    array_free(&functions);
    take_sheet(page, &sheet, share * MOST_FUNCTIONS);
}

void page_put_tables(Page *page, const Report *report, double share) {
    put_lines(page, report, share);
    put_functions(page, report, share);
    put_loops(page, report, share);
}

static void add_change(Sheet *sheet, Row row, const Cost cost[SIDES], Cost other) {
    row.weight = change_size(cost);
    add_row(sheet, row,
            (Cost[MOST_VALUES]){cost[AFTER] - cost[BEFORE], cost[BEFORE], cost[AFTER], other});
}

static void put_line_changes(Page *page, const Comparison *comparison) {
    Sheet sheet = {page->report, "lines",
                   .headings = {{"own change", "change"}, {"before", "cost"}, {"after", "cost"}}};
    LineChanges lines = line_changes(comparison);
    array_each(line, &lines.rows) {
        Side side = line_side(line);
        Row row = {match_shown(comparison, line->match, false), comparison->side[side],
                   .line = line->place[side]};
        add_change(&sheet, row, line->own, 0);
    }
    array_free(&lines.rows);
    take_sheet(page, &sheet, MOST_LINES);
}

static void put_function_changes(Page *page, const Comparison *comparison) {
    Sheet sheet = {page->report, "functions",
                   .headings = {{"self change", "change"},
                                {"before", "cost"},
                                {"after", "cost"},
                                {"inclusive change", "change"}}};
    FunctionChanges functions = function_changes(comparison);
    array_each(it, &functions) {
        Shown shown = match_shown(comparison, it->match, false);
        const Profile *profile = shown.report->profile;
        Row row = {shown, shown.report,
                   .line = profile->lines.at[profile->functions.at[shown.function].line]};
        add_change(&sheet, row, it->self, it->inclusive[AFTER] - it->inclusive[BEFORE]);
        array_last(&sheet.rows).weight += change_size(it->inclusive);
    }
    array_free(&functions);
    take_sheet(page, &sheet, MOST_FUNCTIONS);
}

void page_put_change_tables(Page *page, const Comparison *comparison) {
    put_line_changes(page, comparison);
    put_function_changes(page, comparison);
}
