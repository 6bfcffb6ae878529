/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The table of views. A new view is one file, and one row in views.c. */
#ifndef FLAMEGRIND_VIEWS_VIEWS_H
#define FLAMEGRIND_VIEWS_VIEWS_H

#include "report/report.h"

/* Prints the report and returns the exit status. */
typedef int ViewFunction(const Report *report);

typedef enum {
    VIEW_TEXT = 1,           /* for a terminal; `flamegrind` prints it on standard error */
    VIEW_NEEDS_ARGUMENT = 2, /* --name=ARGUMENT */
    VIEW_COMPARES = 4,       /* works with --diff */
    VIEW_BINARY = 8,         /* never written to a terminal */
    VIEW_BARE = 16,          /* the format has no room for caveats: they go to standard error */
} ViewFlag;

typedef struct View {
    const char *name, *argument; /* the argument's name in --help, or NULL */
    ViewFunction *print;
    unsigned flags;
    const char *extensions; /* those that pick it with -o, each followed by a space */
    const char *help;
} View;

/* The summary is first. A row with no name ends the table. */
extern const View views[];

/* Each gives NULL where there is none. */
const View *view_named(const char *name);
const View *view_for_path(const char *path);

ViewFunction view_against;
ViewFunction view_summary, view_lines, view_loops, view_functions, view_tree, view_callers,
    view_source, view_disasm, view_flame, view_regions, view_folded, view_json;

#endif
