/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A whole source file with its costs. Under a line stand the calls that it makes: the costly ones,
 * or all once it is unfolded. A line's index is its number. */
#include "views/browse/rows.h"

#include <sys/param.h>

/* A call is listed if it has this share of the total, or is made by the line that was asked for. */
static const double NOTABLE_CALL = 1;

typedef struct {
    Id file;
    const SourceText *text; /* or NULL */
    bool own;
    Ids calls;     /* edges from the file, by rising line and then falling cost */
    Map change_of; /* from a line's number to its row of the changes */
} Annotated;

static Id subject_line(Browser *browser) {
    Spot subject = this_visit(browser)->subject;
    Id line = spot_line(browser, subject);
    return line == NONE ? subject.line : line;
}

static int by_line(const void *a, const void *b, void *data) {
    Scope *scope = data;
    const Line *lines = scope->report->profile->lines.at;
    const CallEdge *edges = scope_calls(scope)->at;
    Id left = *(const Id *)a, right = *(const Id *)b;
    int order = ORDER(lines[edges[left].line].number, lines[edges[right].line].number);
    return order ? order : ORDER(left, right);
}

static Annotated annotated_new(Scope *scope, Id file) {
    const Report *report = scope->report;
    Annotated annotated = {.file = file,
                           .text = source_text(report->sources, file),
                           .own = report->selection->own_files[file]};
    const CallEdges *edges = scope_calls(scope);
    for (Id id = 0; id < edges->count; id++)
        if (report->profile->lines.at[edges->at[id].line].file == file)
            array_push(&annotated.calls, id);
    array_sort(&annotated.calls, by_line, scope);
    const LineChanges *changes = scope->comparison ? scope_line_changes(scope) : NULL;
    for (Id id = 0; changes && id < changes->rows.count; id++)
        if (changes->rows.at[id].place[AFTER].file == file)
            map_put(&annotated.change_of, changes->rows.at[id].place[AFTER].number, id);
    return annotated;
}

static void add_line(Browser *browser, const Annotated *file, uint32_t number) {
    Scope *scope = this_scope(browser);
    Id line = find_line(scope->report->profile, (Line){file->file, number});
    const LineCost *cost = line == NONE ? NULL : scope_line(scope, line);
    if (!cost && (!number || !file->text || number > file->text->lines.count)) return;
    Row row = {.kind = ROW_ITEM, .index = number, .spot = {cost ? cost->function : NONE, line}};
    if (cost) {
        row.figures[1] = file->own ? cost->own : cost->self;
        row.figures[2] = cost->inclusive;
        row.figures[3] = cost->executions;
    }
    /* A template's line is in several functions. */
    Spot subject = this_visit(browser)->subject;
    if (subject.function != NONE && line == subject_line(browser))
        row.spot.function = subject.function;
    Id change = map_find(&file->change_of, number);
    if (change != NONE) set_change(&row, 0, scope_line_changes(scope)->rows.at[change].own);
    array_push(&browser->rows, row);
}

static bool is_listed(Browser *browser, const CallEdge *edge) {
    Scope *scope = this_scope(browser);
    Id chosen = map_find(&scope->unfolded_lines, edge->line);
    if (chosen != NONE) return chosen;
    const LineCost *line = scope_line(scope, edge->line);
    Cost whole = line && edge->line == subject_line(browser) ? line->inclusive
                                                             : scope->report->selection->total;
    return percent_of(edge->cost, whole) >= NOTABLE_CALL;
}

static uint32_t last_number(Scope *scope, const Annotated *file) {
    const Line *lines = scope->report->profile->lines.at;
    uint32_t last = 0;
    array_each(row, &scope_lines(scope)->rows) if (lines[row->line].file == file->file) last =
        MAX(last, lines[row->line].number);
    return last;
}

static void add_lines(Browser *browser, const Annotated *file) {
    /* A damaged profile may name any line. */
    enum { MOST_LINES = 2000000 };
    Scope *scope = this_scope(browser);
    const Line *lines = scope->report->profile->lines.at;
    size_t last =
        MAX(MIN(last_number(scope, file), MOST_LINES), file->text ? file->text->lines.count : 0);
    size_t next = 0;
    for (uint32_t number = 0; number <= last; number++) {
        add_line(browser, file, number);
        for (; next < file->calls.count; next++) {
            const CallEdge *edge = &scope_calls(scope)->at[file->calls.at[next]];
            if (lines[edge->line].number > number) break;
            if (is_listed(browser, edge))
                add_row(browser, ROW_CALL, file->calls.at[next], {edge->callee, NONE},
                        .figures = {[2] = edge->cost});
        }
    }
}

/* clang-format off */
#define SOURCE_FIELDS(cost_title) \
    {SHOW_CHANGE_SHARE, {"change", .right = true}}, \
    {SHOW_HEAT, {cost_title, .right = true}}, \
    {SHOW_SHARE, {"incl.", .right = true}}, \
    {SHOW_ROUNDED, {"runs", .right = true, .spare = 1}}, \
    {SHOW_PLACE, {"line", .right = true}}, \
    {SHOW_TEXT, {.least = 46}}
/* clang-format on */

static void fill(Browser *browser, bool everything) {
    static const Field by_own[] = {SOURCE_FIELDS("own")}, by_self[] = {SOURCE_FIELDS("self")};
    (void)everything;
    const Report *report = this_report(browser);
    Id line = subject_line(browser);
    if (line == NONE || report->profile->lines.at[line].file == UNKNOWN_FILE) {
        add_paragraph(browser, "No source line is known for the selection. Lines need debug "
                               "information: -g, or debug = true in Cargo's profile.");
        return;
    }
    Annotated file = annotated_new(this_scope(browser), report->profile->lines.at[line].file);
    browser->fields = file.own ? FIELDS(by_own) : FIELDS(by_self);
    browser->title = arena_format(&browser->texts, "%s%s", short_path(report->names, file.file),
                                  !file.text         ? " was not found; see --source-dir"
                                  : file.text->newer ? " is newer than the program"
                                                     : "");
    add_lines(browser, &file);
    array_free(&file.calls);
    map_free(&file.change_of);
}

static const char *numbered_text(Browser *browser, uint32_t number) {
    const Report *report = this_report(browser);
    const SourceText *text =
        source_text(report->sources, report->profile->lines.at[subject_line(browser)].file);
    if (!number) return "(at no known line)";
    return text && number <= text->lines.count ? text->lines.at[number - 1] : "";
}

static Words call_words(Browser *browser, const CallEdge *edge) {
    const Report *report = this_report(browser);
    const char *caller = numbered_text(browser, report->profile->lines.at[edge->line].number);
    const char *name = plain_name(report->names, edge->callee);
    Numeral calls = edge->inlined ? (Numeral){"inlined"} : counted(edge->calls, "call");
    bool says_calls = edge->inlined || edge->calls;
    return (Words){.text = arena_format(&browser->scratch, "%*s→ %s%s%s", (int)strspn(caller, " "),
                                        "", text_without_scopes(name, screen_width() / 3),
                                        says_calls ? ", " : "", says_calls ? calls.text : ""),
                   .text_style = STYLE_PLACE};
}

static Words words(Browser *browser, const Row *row) {
    if (row->kind == ROW_CALL)
        return call_words(browser, &scope_calls(this_scope(browser))->at[row->index]);
    bool hot = row->figures[1] && row->figures[1] >= report_least(this_report(browser), 1);
    return (Words){.place = arena_format(&browser->scratch, "%.0u", row->index),
                   .place_style = STYLE_FAINT,
                   .text = numbered_text(browser, row->index),
                   .text_style = hot ? STYLE_STRONG : STYLE_PLAIN};
}

static const Row *find(Browser *browser, Spot spot) {
    (void)spot;
    return row_for_spot(browser, (Spot){NONE, subject_line(browser)});
}

/* The call into your code that takes most of the line's cost, or NULL. */
static const CallEdge *main_call(Scope *scope, const Row *row) {
    array_each(edge, scope_calls(scope)) {
        if (edge->line != row->spot.line) continue;
        bool leads_on = scope->report->selection->mine[edge->callee] &&
                        edge->cost > row->figures[2] / 2 &&
                        scope_hottest_line(scope, edge->callee) != row->spot.line;
        return leads_on ? edge : NULL;
    }
    return NULL;
}

static const char *enter(Browser *browser, const Row *row, bool dry) {
    const CallEdge *call = row->kind == ROW_ITEM ? main_call(this_scope(browser), row) : NULL;
    Id callee = call ? call->callee : row->kind == ROW_CALL ? row->spot.function : NONE;
    if (callee != NONE && dry)
        return arena_format(&browser->scratch, "into %s",
                            brief_name(this_report(browser)->names, callee));
    if (callee != NONE) return go_into(browser, (Spot){callee, NONE}, false);
    if (row->spot.function == NONE) return NULL;
    if (dry) return "machine code";
    Visit visit = visit_to(browser, &machine_page);
    visit.subject = row->spot;
    go_to(browser, visit);
    return NULL;
}

/* Lists all of the line's calls; or if they are listed, none. */
static void toggle_calls(Browser *browser) {
    Scope *scope = this_scope(browser);
    const Row *row = selected_row(browser);
    while (row > browser->rows.at && row->kind == ROW_CALL) row--;
    bool all_listed = true, any = false;
    array_each(edge, scope_calls(scope)) {
        if (edge->line != row->spot.line) continue;
        all_listed &= is_listed(browser, edge);
        any = true;
    }
    if (!any) say(browser, "This line calls nothing.");
    if (any) map_put(&scope->unfolded_lines, row->spot.line, !all_listed);
    refill(browser, row);
}

static bool press(Browser *browser, Press input) {
    if (input.key != ' ' || !selected_row(browser)) return false;
    toggle_calls(browser);
    return true;
}

const Page source_page = {"source",
                          .fill = fill,
                          .words = words,
                          .enter = enter,
                          .find = find,
                          .press = press,
                          .hints = "] next hot|Space calls"};
