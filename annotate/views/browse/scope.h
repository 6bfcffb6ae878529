/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One choice of filters, and the analyses of it. Each analysis is made when it is first asked for,
 * and lasts as long as the scope. */
#ifndef FLAMEGRIND_VIEWS_BROWSE_SCOPE_H
#define FLAMEGRIND_VIEWS_BROWSE_SCOPE_H

#include "analyse/calls.h"
#include "analyse/functions.h"
#include "compare/changes.h"
#include "compare/sides.h"
#include "report/line_rows.h"
#include "report/loop_rows.h"
#include "views/browse/hierarchy.h"

typedef struct {
    const Report *report;         /* in a comparison, that of the new run */
    const Comparison *comparison; /* or NULL */
    Sentences warnings;
    bool has_own_code;
    Map unfolded_lines; /* 1 for each line that lists all of its calls in the source */

    struct Analyses *analyses;
    ReportOptions options;
    Report *own_report;
    Sides *own_sides;
} Scope;

/* Of what a view was given, which must outlive it. */
Scope *scope_new(const Report *report, const Comparison *comparison);

/* The same profiles under other filters; or NULL, with the report's error set. `from` and the
 * filters' strings must outlive it. */
Scope *scope_filtered(const Scope *from, const Filters *filters);

void scope_free(Scope *scope);

const LineCosts *scope_lines(Scope *scope);
const FunctionCosts *scope_functions(Scope *scope);
const Loops *scope_loops(Scope *scope);
const CallEdges *scope_calls(Scope *scope);
const LineChanges *scope_line_changes(Scope *scope);
const FunctionChanges *scope_function_changes(Scope *scope);
Hierarchy *scope_hierarchy(Scope *scope, HierarchyShape shape);

/* NULL where the line has no cost. */
const LineCost *scope_line(Scope *scope, Id line);

/* The line with the greatest inclusive cost in a function, or NONE. */
Id scope_hottest_line(Scope *scope, Id function);

/* Where a hot line's own cost goes, as the summary words it; or NULL. The caller frees it. */
char *scope_destinations(Scope *scope, const LineCost *line, int width);

#endif
