/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/browse/scope.h"

#include "compare/verdict.h"
#include "report/places.h"
#include "report/warnings.h"
#include "views/browse/screen.h"

/* From here on, an analysis takes long enough to be noticed. */
enum { MANY_STACKS = 100000 };

enum { MOST_TRACED_LINES = 50 };

/* A result, and whether it has been made. */
#define LAZY(type)                                                                                 \
    struct {                                                                                       \
        type value;                                                                                \
        bool made;                                                                                 \
    }

#define made_once(scope, name, making)                                                             \
    ((scope)->analyses->name.made                                                                  \
         ? (void)0                                                                                 \
         : (announce_work((scope)->report), (void)((scope)->analyses->name.value = (making)),      \
            (void)((scope)->analyses->name.made = true)),                                          \
     &(scope)->analyses->name.value)

typedef struct Analyses {
    LAZY(LineCosts) lines;
    LAZY(FunctionCosts) functions;
    LAZY(Destinations) destinations;
    LAZY(Loops) loops;
    LAZY(CallEdges) calls;
    LAZY(LineChanges) line_changes;
    LAZY(FunctionChanges) function_changes;
    LAZY(Hierarchy) hierarchies[2][2][2];
    LAZY(Id *) row_of_line, hottest_lines;
} Analyses;

static void announce_work(const Report *report) {
    if (report->profile->stacks.count > MANY_STACKS) screen_show_working();
}

static bool has_own_code(const Selection *selection) {
    if (!memchr(selection->own_files, true, selection->profile->files.count)) return false;
    LineCosts lines = line_costs(selection, LINES_OWN_ONLY);
    array_free(&lines.rows);
    return lines.runtime < selection->total;
}

static Scope *finish(Scope *scope, const Report *report, const Comparison *comparison) {
    scope->report = report;
    scope->comparison = comparison;
    scope->analyses = allocate(1, sizeof *scope->analyses);
    scope->has_own_code = has_own_code(report->selection);
    scope->warnings =
        comparison ? comparison_warnings(comparison) : report_warnings(report, WARN_OF_ALL);
    return scope;
}

Scope *scope_new(const Report *report, const Comparison *comparison) {
    Scope *scope = allocate(1, sizeof *scope);
    announce_work(report);
    scope->options = *report->options;
    scope->options.filters.focus = scope->options.filters.hide = (Strings){0};
    const Filters *given = &report->options->filters;
    array_each(name, &given->focus) array_push(&scope->options.filters.focus, *name);
    array_each(name, &given->hide) array_push(&scope->options.filters.hide, *name);
    return finish(scope, report, comparison);
}

static void free_selections(Scope *scope) {
    if (scope->own_sides) sides_free(scope->own_sides);
    report_free(scope->own_report);
    free_each(scope->options.filters.focus.at, scope->options.filters.hide.at, scope);
}

Scope *scope_filtered(const Scope *from, const Filters *filters) {
    Scope *scope = allocate(1, sizeof *scope);
    Filters *own = &scope->options.filters;
    announce_work(from->report);
    scope->options = from->options;
    scope->options.fail_above = -1; /* the gate judges what the command line chose */
    *own = *filters;
    own->focus = own->hide = (Strings){0};
    array_each(name, &filters->focus) array_push(&own->focus, *name);
    array_each(name, &filters->hide) array_push(&own->hide, *name);
    Report model = *from->report;
    model.options = &scope->options;
    scope->own_report = report_like(&model, model.profile, own);
    if (scope->own_report && !from->comparison) return finish(scope, scope->own_report, NULL);
    if (scope->own_report)
        scope->own_sides = sides_new(from->comparison->side[BEFORE]->profile, scope->own_report);
    if (scope->own_sides)
        return finish(scope, scope->own_sides->reports[AFTER], &scope->own_sides->comparison);
    free_selections(scope);
    return NULL;
}

void scope_free(Scope *scope) {
    Analyses *made = scope->analyses;
    for (int i = 0; i < 8; i++) hierarchy_free(&made->hierarchies[i / 4][i / 2 % 2][i % 2].value);
    free_each(made->lines.value.rows.at, made->functions.value.at, made->loops.value.at,
              made->calls.value.at, made->destinations.value.at, made->line_changes.value.rows.at,
              made->function_changes.value.at, made->row_of_line.value, made->hottest_lines.value,
              made);
    sentences_free(&scope->warnings);
    map_free(&scope->unfolded_lines);
    free_selections(scope);
}

const LineCosts *scope_lines(Scope *scope) {
    return made_once(scope, lines, line_rows(scope->report));
}

const FunctionCosts *scope_functions(Scope *scope) {
    return made_once(scope, functions, function_costs(scope->report->selection));
}

const Loops *scope_loops(Scope *scope) {
    return made_once(scope, loops, find_loops(scope->report->selection, 0));
}

const CallEdges *scope_calls(Scope *scope) {
    return made_once(scope, calls, call_edges(scope->report->selection, true));
}

const LineChanges *scope_line_changes(Scope *scope) {
    return made_once(scope, line_changes, line_changes(scope->comparison));
}

const FunctionChanges *scope_function_changes(Scope *scope) {
    return made_once(scope, function_changes, function_changes(scope->comparison));
}

Hierarchy *scope_hierarchy(Scope *scope, HierarchyShape shape) {
    return made_once(scope, hierarchies[shape.inverted][shape.folded][shape.by_call_site],
                     hierarchy_new(scope->report, scope->comparison, shape));
}

static Id *index_lines(Scope *scope) {
    const LineCosts *lines = scope_lines(scope);
    Id *rows = allocate_ids(scope->report->profile->lines.count);
    for (Id id = 0; id < lines->rows.count; id++) rows[lines->rows.at[id].line] = id;
    return rows;
}

const LineCost *scope_line(Scope *scope, Id line) {
    Id row = (*made_once(scope, row_of_line, index_lines(scope)))[line];
    return row == NONE ? NULL : &scope_lines(scope)->rows.at[row];
}

static Id *find_hottest_lines(const Report *report) {
    const Profile *profile = report->profile;
    LineCosts lines = line_costs(report->selection, LINES_BY_FUNCTION);
    Id *hottest = allocate_ids(profile->functions.count);
    Cost *most = allocate(profile->functions.count, sizeof *most);
    array_each(row, &lines.rows) {
        if (!profile->lines.at[row->line].number || row->inclusive <= most[row->function]) continue;
        most[row->function] = row->inclusive;
        hottest[row->function] = row->line;
    }
    free_each(most, lines.rows.at);
    return hottest;
}

Id scope_hottest_line(Scope *scope, Id function) {
    return (*made_once(scope, hottest_lines, find_hottest_lines(scope->report)))[function];
}

static Destinations trace_hot_lines(Scope *scope) {
    Ids hot = {0};
    array_each(row, &scope_lines(scope)->rows) {
        if (row->own && hot.count < MOST_TRACED_LINES) array_push(&hot, row->line);
    }
    Destinations destinations = find_destinations(scope->report->selection, &hot);
    array_free(&hot);
    return destinations;
}

char *scope_destinations(Scope *scope, const LineCost *line, int width) {
    return destinations_text(scope->report, made_once(scope, destinations, trace_hot_lines(scope)),
                             line, width);
}
