/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a view is. A new one is one file, and one row in views/list.h. */
#ifndef FLAMEGRIND_VIEWS_VIEW_H
#define FLAMEGRIND_VIEWS_VIEW_H

#include "compare/comparison.h"
#include "report/report.h"

/* Writes the report to its `out`. False, with the report's error set, where the profile cannot
 * answer what was asked. */
typedef bool ViewFunction(const Report *report);

/* Writes a comparison to side[AFTER]->out. */
typedef void ComparisonView(const Comparison *comparison);

typedef enum {
    VIEW_TEXT = 1,           /* for a terminal; `flamegrind` prints it on standard error */
    VIEW_NEEDS_ARGUMENT = 2, /* --name=ARGUMENT */
    VIEW_BINARY = 4,         /* never written to a terminal */
    VIEW_BARE = 8,           /* the format has no room for caveats: they go to standard error */
    VIEW_INTERACTIVE = 16,   /* takes over the terminal, and writes no file */
    VIEW_SORTS = 32,         /* it obeys --sort */
} ViewFlag;

typedef struct {
    const char *name;
    ViewFunction *print;
    ComparisonView *compare; /* NULL where it does not work with --diff */
    const char *argument;    /* its name in --help, or NULL */
    unsigned flags;
    const char *extensions; /* those that pick it with -o, each followed by a space */
    const char *help;
} View;

#define VIEW(name, ...) ViewFunction view_##name;
#define COMPARING_VIEW(name, ...) VIEW(name) ComparisonView compare_##name;
#include "views/list.h"
#undef VIEW
#undef COMPARING_VIEW

#endif
