/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/page/sheet.h"

#include "analyse/cutoff.h"

#include <string.h>

Row row_at(const Report *report, Id function, Id line, Cost weight) {
    return (Row){.shown = {report, function, false},
                 .line_report = report,
                 .line = report->profile->lines.at[line],
                 .weight = weight};
}

Row function_row(Shown shown, Cost weight) {
    Id line = shown.report->profile->functions.at[shown.function].line;
    Row row = row_at(shown.report, shown.function, line, weight);
    if (row.line.file == UNKNOWN_FILE)
        row.place = copy_string(function_place(shown.report, shown.function));
    return row;
}

void add_row(Sheet *sheet, Row row, const Cost values[MOST_VALUES]) {
    for (size_t i = 0; i < MOST_VALUES; i++) row.values[i] = (int64_t)values[i];
    array_push(&sheet->rows, row);
}

static void put_values(Json *json, const Sheet *sheet, const Row *row) {
    json_array(json, NULL);
    for (size_t i = 0; i < MOST_VALUES; i++) {
        if (!sheet->headings[i].name) continue;
        if (strcmp(sheet->headings[i].kind, "ratio") == 0)
            json_formatted(json, NULL, "%.9g", row->ratio);
        else
            json_signed(json, NULL, row->values[i]);
    }
    json_end(json);
}

static void put_extras(Page *page, const Row *row) {
    Json *json = &page->json;
    if (!row->callee.report && !row->was) return;
    json_object(json, NULL);
    if (row->callee.report) json_number(json, "to", page_frame(page, row->callee));
    if (row->remark) json_text(json, "remark", row->remark);
    if (row->was) json_take_text(json, "was", fitted_text(row->was, LINE_COLUMNS));
    json_end(json);
}

static void put_row(Page *page, const Sheet *sheet, const Row *row) {
    Json *json = &page->json;
    json_array(json, NULL);
    json_signed(json, NULL,
                row->shown.function == NONE ? -1 : (int64_t)page_frame(page, row->shown));
    page_put_line(page, row->line_report, row->line);
    json_number(json, NULL, row->last_line);
    json_number(json, NULL, row->depth);
    json_text(json, NULL, row->place ? row->place : "");
    put_values(json, sheet, row);
    put_extras(page, row);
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

void take_sheet(Page *page, Sheet *sheet, size_t usual_most) {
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
                                            grouped(left_out).text, sheet->noun,
                                            report_cost(report, cutoff.size).text,
                                            report->selection->event->noun)
                            : copy_string(""));
    if (sheet->footnote) json_take_text(json, "footnote", sheet->footnote);
    json_end(json);
    array_free(&sheet->rows);
}
