/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/caveats.h"
#include "analyse/excerpts.h"
#include "analyse/files.h"
#include "views/text/event_columns.h"
#include "views/text/parts.h"
#include "views/view.h"

#include <sys/param.h>

enum { CONTEXT_LINES = 3, USUAL_FILES = 8 };
static const double USUAL_THRESHOLD = 1;

/* Where the total went, for the closing account. The sums are of own cost, or in a library's file
 * of self cost. */
typedef struct {
    const Report *report;
    const Excerpts *excerpts; /* NULL to show what is hot in any file */
    bool own;
    Cost least, shown, unreadable;
    size_t files_shown;
    EventColumns events;
} Account;

static Cost cost_of(const Account *account, const LineCost *line) {
    return account->own ? line->own : line->self;
}

static void add_line_row(Table *table, Account *account, const LineCost *line, Line place,
                         const char *text) {
    const Report *report = account->report;
    size_t number = place.number;
    Cost cost = line ? cost_of(account, line) : 0;
    table_cell(table, heat(report, cost), "%s", cost ? report_share(report, cost).text : "");
    event_columns_cells(&account->events, table, find_line(report->profile, place));
    table_cell(table, STYLE_PLAIN, "%s", line ? report_share(report, line->inclusive).text : "");
    table_cell(table, STYLE_PLAIN, "%s", count_or_blank(line ? line->executions : 0).text);
    bool is_asked = account->excerpts && excerpts_point_at(account->excerpts, number);
    table_cell(table, STYLE_PLACE, "%s%.0zu", is_asked ? "> " : "", number);
    table_cell(table, cost && cost >= account->least ? STYLE_STRONG : STYLE_PLAIN, "%s", text);
    account->shown += cost;
}

/* Per line number, whether it is near a hot line. NULL where none is. */
static bool *lines_to_show(const Account *account, const FileCost *file, size_t count) {
    const Report *report = account->report;
    bool *show = allocate(count + 1, sizeof *show), any = false;
    if (account->excerpts && account->excerpts->by_lines) {
        for (size_t number = 1; number <= count; number++)
            show[number] = excerpts_hold(account->excerpts, file->file, number);
        return show;
    }
    Cost most = 0, least = account->least;
    array_each(line, &file->lines) most = MAX(most, line->inclusive);
    if (report->options->view_argument && report->options->threshold < 0)
        least = MIN(least, most / 100);
    array_each(line, &file->lines) {
        size_t number = report->profile->lines.at[line->line].number;
        if (line->inclusive < least) continue;
        any = true;
        if (!number) show[0] = true;
        for (size_t near = number > CONTEXT_LINES ? number - CONTEXT_LINES : 1;
             number && near <= MIN(number + CONTEXT_LINES, count); near++)
            show[near] = true;
    }
    for (size_t number = 1; number <= count; number++)
        show[number] |= report->options->threshold == 0 ||
                        (number > 1 && number < count && show[number - 1] && show[number + 1]);
    if (any) return show;
    free(show);
    return NULL;
}

static void print_file(Account *account, const FileCost *file, const SourceText *text) {
    const Report *report = account->report;
    const Column columns[] = {{account->own ? "own" : "self", .right = true},
                              {"incl.", .right = true},
                              {"runs", .right = true},
                              {"line", .right = true},
                              {.least = 20}};
    const Line *lines = report->profile->lines.at;
    bool *show = lines_to_show(account, file, text->lines.count), begun = false;
    if (!show) return;
    if (account->files_shown++) fputc('\n', report->out);
    print_row(report, STYLE_STRONG, "%s: %s %s", short_path(report->names, file->file),
              report_share(report, account->own ? file->own : file->self).text, columns[0].title);
    Table *table = event_columns_table(&account->events, columns, COUNT_OF(columns));
    const LineCost *next = file->lines.at, *end = next + file->lines.count;
    for (size_t number = 0; number <= text->lines.count; number++) {
        const LineCost *line = next < end && lines[next->line].number == number ? next++ : NULL;
        if (!show[number] || (!number && !line)) continue;
        if (begun && !show[number - 1])
            table_note(table, 3 + account->events.events.count, STYLE_FAINT, "   …");
        add_line_row(table, account, line, (Line){file->file, number},
                     number ? text->lines.at[number - 1] : "(at no known line)");
        begun = true;
    }
    table_print(table);
    free(show);
}

static void print_account(const Account *account, Cost annotatable) {
    const Report *report = account->report;
    Cost total = report->selection->total;
    if (account->files_shown) fputc('\n', report->out);
    print_wrapped(
        report, STYLE_FAINT,
        "Shown: %s. Left out: %s on other lines, %s in files that were not found, %s in %s.",
        report_share(report, account->shown).text,
        report_share(report, annotatable - account->shown - account->unreadable).text,
        report_share(report, account->unreadable).text,
        report_share(report, total - annotatable).text,
        account->own && !selected_unseen(report->selection) ? "start-up and runtime"
                                                            : "code with no lines");
}

static bool is_chosen(const Account *account, const FileCost *file) {
    return file->file != UNKNOWN_FILE &&
           (!account->excerpts || account->excerpts->files[file->file]);
}

bool view_source(const Report *report) {
    FileCosts files = file_costs(report->selection);
    const char *typed = report->options->view_argument;
    Excerpts excerpts = {0};
    if (typed && !find_excerpts(report->selection, report->names, report->sources, &files, typed,
                                &excerpts, report->error)) {
        file_costs_free(&files);
        return false;
    }
    Account account = {.report = report,
                       .excerpts = typed ? &excerpts : NULL,
                       .least = report_least(report, USUAL_THRESHOLD)};
    size_t top = report_top(report, USUAL_FILES), missing = 0;
    Cost annotatable = 0;
    array_each(file, &files) account.own |=
        is_chosen(&account, file) && report->selection->own_files[file->file];
    if (!event_columns_new(&account.events, report, account.own ? OWN_BY_LINE : SELF_BY_LINE)) {
        excerpts_free(&excerpts);
        file_costs_free(&files);
        return false;
    }
    print_opening(report);
    array_each(file, &files) {
        Cost cost = account.own ? file->own : file->self;
        if (file->file != UNKNOWN_FILE) annotatable += cost;
        if (!is_chosen(&account, file) ||
            (account.own && !report->selection->own_files[file->file]))
            continue;
        const SourceText *text = source_text(report->sources, file->file);
        if (text && account.files_shown < top) print_file(&account, file, text);
        if (!text) account.unreadable += cost;
        if (!text && (cost >= account.least || report->options->view_argument) && missing++ < 3)
            print_wrapped(
                report, STYLE_PLAIN, "%s (%s) was not found; see --source-dir and --path-map.",
                report->profile->files.at[file->file].path, report_share(report, cost).text);
    }
    print_account(&account, annotatable);
    event_columns_finish(&account.events);
    excerpts_free(&excerpts);
    file_costs_free(&files);
    return true;
}
