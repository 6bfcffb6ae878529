/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `path:line:column: text`, as compilers print it. Standard output holds nothing else, and the text
 * has no source in it, since editors also look for places inside quotes. */
#include "report/line_rows.h"
#include "report/ranking.h"
#include "views/text/parts.h"
#include "views/view.h"

enum { USUAL_ROWS = 30, DESTINATIONS_WIDTH = 80 };
static const double USUAL_THRESHOLD = 0.1;

/* In bytes from 1, of the line's first word in the file as it is now. */
static size_t first_column(const char *path, uint32_t number) {
    FILE *file = fopen(path, "re");
    char *text = NULL;
    size_t capacity = 0;
    while (file && number && getline(&text, &capacity, file) >= 0) number--;
    size_t column = text && !number ? strspn(text, " \t") + 1 : 1;
    if (file) fclose(file);
    free(text);
    return column;
}

/* False where the file is not on disk. */
static bool print_place(const Report *report, const LineCost *row, Cost cost,
                        const Destinations *destinations) {
    Line line = report->profile->lines.at[row->line];
    char *path = openable_path(report, line.file),
         *where = destinations_text(report, destinations, row, DESTINATIONS_WIDTH);
    char *text = format_string(
        "%s:%u:%zu: %s in %s%s%s", path ? path : report->profile->files.at[line.file].path,
        line.number, path ? first_column(path, line.number) : 1, report_share(report, cost).text,
        brief_name(report->names, row->function), where ? "; " : "", where ? where : "");
    text_put_safe(report->out, text);
    fputc('\n', report->out);
    bool found = path != NULL;
    free_each(path, where, text);
    return found;
}

bool view_quickfix(const Report *report) {
    const SortKey *key;
    if (!chosen_key(report, line_keys, &key)) return false;
    LineCosts lines = line_rows(report);
    bool own = ranked_by_own(report, &lines);
    Cost least = report_least(report, USUAL_THRESHOLD), rest = report->selection->total;
    size_t top = report_top(report, USUAL_ROWS), missing = 0;
    Ids shown = {0};
    rank_array(report, key, &lines.rows);
    array_each(row, &lines.rows) {
        Cost cost = own ? row->own : row->self;
        if (!cost || cost < least || shown.count >= top ||
            !report->profile->lines.at[row->line].number)
            continue;
        lines.rows.at[shown.count] = *row;
        array_push(&shown, row->line);
        rest -= cost;
    }
    lines.rows.count = shown.count;
    Destinations destinations = find_destinations(report->selection, &shown);
    array_each(row, &lines.rows) missing +=
        !print_place(report, row, own ? row->own : row->self, &destinations);
    fflush(report->out);
    if (missing)
        warning("%s in files that are not here; see --source-dir and --path-map.",
                counted(missing, "place").text);
    if (rest) warning("%s of the total is at no listed place.", report_share(report, rest).text);
    free_each(destinations.at, shown.at, lines.rows.at);
    return true;
}
