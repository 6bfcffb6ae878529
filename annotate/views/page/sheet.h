/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A table of the page, gathered whole and then written with its heaviest rows. */
#ifndef FLAMEGRIND_VIEWS_PAGE_SHEET_H
#define FLAMEGRIND_VIEWS_PAGE_SHEET_H

#include "views/page/index.h"

/* Rows of a scope with the whole allowance. */
enum { MOST_LINES = 12000, MOST_LOOPS = 2000, MOST_FUNCTIONS = 8000, MOST_EDGES = 20000 };
enum { MOST_OWN_CALLERS = 10000 };

enum { MOST_VALUES = 6 };

/* The kinds are those of Column in web/profile.js. */
typedef struct {
    const char *name, *kind;
} Heading;

typedef struct {
    Shown shown;  /* its function is NONE where the row is no one function's */
    Shown callee; /* in a table of calls; else it has no report */
    const Report *line_report;
    Line line;
    uint32_t last_line, depth;
    char *place;        /* what stands in for an unknown line, or NULL; the sheet frees it */
    const char *remark; /* of a call: "inlined" or "recursive" */
    const char *was;    /* the line's other text in the base */
    Cost weight;
    int64_t values[MOST_VALUES];
    double ratio; /* the value of a column of the kind "ratio" */
} Row;

typedef struct {
    const Report *report;
    const char *key, *noun;        /* "functionLines", "lines" */
    Heading headings[MOST_VALUES]; /* one with no name leaves its column out */
    bool nested;                   /* the rows are a tree, in depth-first order */
    char *footnote;                /* or NULL; the sheet frees it */
    ARRAY(Row) rows;
} Sheet;

Row row_at(const Report *report, Id function, Id line, Cost weight);

/* A function, at the place where it is defined. */
Row function_row(Shown shown, Cost weight);

void add_row(Sheet *sheet, Row row, const Cost values[MOST_VALUES]);

/* Writes the sheet as a field of the object at hand, and frees it. --top overrides `usual_most`. */
void take_sheet(Page *page, Sheet *sheet, size_t usual_most);

#endif
