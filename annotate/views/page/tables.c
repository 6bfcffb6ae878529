/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tables of lines, loops and functions. */
#include "analyse/cutoff.h"
#include "analyse/functions.h"
#include "analyse/lines.h"
#include "analyse/loops.h"
#include "compare/changes.h"
#include "views/page/sections.h"

#include <inttypes.h>

enum { MOST_LINES = 12000, MOST_LOOPS = 2000, MOST_FUNCTIONS = 8000, MOST_VALUES = 4 };

/* Loops are not sought in machine functions under a millionth of the total. */
enum { LOOP_SEARCH_DIVISOR = 1000000 };

typedef struct {
    const char *name, *kind;
} Heading;

typedef struct {
    Shown shown;
    const Report *line_report;
    Line line;
    uint32_t last_line;
    Cost weight; /* the heaviest rows are kept */
    int64_t values[MOST_VALUES];
} Row;

typedef struct {
    const char *key;
    Heading headings[MOST_VALUES]; /* one with no name leaves its column out */
    ARRAY(Row) rows;
} Sheet;

static void put_row(Page *page, const Sheet *sheet, const Row *row) {
    fprintf(page->out, "[%" PRIu32 ",", page_frame(page, row->shown));
    page_put_line(page, row->line_report, row->line);
    fprintf(page->out, ",%" PRIu32, row->last_line);
    for (size_t i = 0; i < MOST_VALUES; i++)
        if (sheet->headings[i].name) fprintf(page->out, ",%" PRId64, row->values[i]);
    fputc(']', page->out);
}

static void take_sheet(Page *page, Sheet *sheet, size_t usual_most) {
    fprintf(page->out, "\n\"%s\":{\"columns\":[", sheet->key);
    for (size_t i = 0, written = 0; i < MOST_VALUES; i++) {
        if (!sheet->headings[i].name) continue;
        page_separate(page, written++);
        fprintf(page->out, "{\"name\":\"%s\",\"kind\":\"%s\"}", sheet->headings[i].name,
                sheet->headings[i].kind);
    }
    fputs("],\"rows\":[", page->out);
    Cutoff cutoff = array_cutoff(&sheet->rows, weight, report_top(page->report, usual_most));
    size_t written = 0;
    array_each(row, &sheet->rows) {
        if (!cutoff_keeps(&cutoff, row->weight)) continue;
        page_separate(page, written++);
        put_row(page, sheet, row);
    }
    fputs("],", page->out);
    page_end_with_note(page,
                       written == sheet->rows.count
                           ? copy_string("")
                           : format_string("%s %s of at most %s %s each are left out.",
                                           grouped(sheet->rows.count - written).text, sheet->key,
                                           report_cost(page->report, cutoff.size).text,
                                           event_noun(selected_event(page->report->profile))));
    array_free(&sheet->rows);
}

static Row row_at(const Page *page, Id function, Id line, Cost weight) {
    return (Row){{page->report, function, false},
                 page->report,
                 page->report->profile->lines.at[line],
                 .weight = weight};
}

static void add_row(Sheet *sheet, Row row, const Cost values[MOST_VALUES]) {
    for (size_t i = 0; i < MOST_VALUES; i++) row.values[i] = (int64_t)values[i];
    array_push(&sheet->rows, row);
}

static void put_lines(Page *page, double share) {
    Sheet sheet = {"lines", {{0}, {"self", "cost"}, {"inclusive", "cost"}, {0}}, {0}};
    LineCosts lines = line_costs(page->report->profile, LINES_WHOLE);
    array_each(line, &lines.rows) {
        if (line->own) sheet.headings[0] = (Heading){"own", "cost"};
        if (line->executions) sheet.headings[3] = (Heading){"runs", "count"};
        add_row(&sheet, row_at(page, line->function, line->line, line->inclusive),
                (Cost[]){line->own, line->self, line->inclusive, line->executions});
    }
    array_free(&lines.rows);
    take_sheet(page, &sheet, share * MOST_LINES);
}

static void put_loops(Page *page, double share) {
    const Profile *profile = page->report->profile;
    if (profile->sampled || profile->estimated) return;
    Sheet sheet = {
        "loops",
        {{"inclusive", "cost"}, {"self", "cost"}, {"entries", "count"}, {"iterations", "count"}},
        {0}};
    Loops loops = find_loops(profile, profile->selected.total / LOOP_SEARCH_DIVISOR);
    array_each(loop, &loops) {
        Row row = row_at(page, loop->function, loop->line, loop->inclusive);
        row.last_line = loop->last_line;
        add_row(&sheet, row,
                (Cost[]){loop->inclusive, loop->self, loop->entries, loop->iterations});
    }
    array_free(&loops);
    take_sheet(page, &sheet, share * MOST_LOOPS);
}

static void put_functions(Page *page, double share) {
    const Profile *profile = page->report->profile;
    Sheet sheet = {"functions", {{"self", "cost"}, {0}, {"inclusive", "cost"}, {0}}, {0}};
    FunctionCosts functions = function_costs(profile);
    array_each(it, &functions) {
        if (it->own) sheet.headings[1] = (Heading){"own", "cost"};
        if (it->calls) sheet.headings[3] = (Heading){"calls", "count"};
        Id line = profile->functions.at[it->function].line;
        add_row(&sheet, row_at(page, it->function, line, it->inclusive),
                (Cost[]){it->self, it->own, it->inclusive, it->calls});
    }
    array_free(&functions);
    take_sheet(page, &sheet, share * MOST_FUNCTIONS);
}

void page_put_tables(Page *page, double share) {
    put_lines(page, share);
    put_functions(page, share);
    put_loops(page, share);
}

static void add_change(Sheet *sheet, Row row, const Cost cost[SIDES], Cost other) {
    row.weight = change_size(cost);
    add_row(sheet, row, (Cost[]){cost[AFTER] - cost[BEFORE], cost[BEFORE], cost[AFTER], other});
}

static void put_line_changes(Page *page, const Comparison *comparison) {
    Sheet sheet = {"lines", {{"own change", "change"}, {"before", "cost"}, {"after", "cost"}}, {0}};
    LineChanges lines = line_changes(comparison);
    array_each(line, &lines.rows) {
        Side side = line_side(line);
        Row row = {routine_shown(comparison, line->routine, false), comparison->side[side],
                   .line = line->place[side]};
        add_change(&sheet, row, line->own, 0);
    }
    array_free(&lines.rows);
    take_sheet(page, &sheet, MOST_LINES);
}

static void put_function_changes(Page *page, const Comparison *comparison) {
    Sheet sheet = {"functions",
                   {{"self change", "change"},
                    {"before", "cost"},
                    {"after", "cost"},
                    {"inclusive change", "change"}},
                   {0}};
    FunctionChanges functions = function_changes(comparison);
    array_each(it, &functions) {
        Shown shown = routine_shown(comparison, it->routine, false);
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
