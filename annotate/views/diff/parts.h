/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the text views of a comparison share. */
#ifndef FLAMEGRIND_VIEWS_DIFF_PARTS_H
#define FLAMEGRIND_VIEWS_DIFF_PARTS_H

#include "compare/changes.h"
#include "compare/verdict.h"
#include "views/text/table.h"

/* In percent. A different directory or environment moves counts by less. */
#define USUAL_THRESHOLD 0.01

/* --threshold, else `usual_percent`; and that share of the total before, but at least 1. */
double change_threshold(const Comparison *comparison, double usual_percent);
Cost least_change(const Comparison *comparison, double usual_percent);

Style change_style(const Cost cost[SIDES]);

/* The totals, the warnings and the gate's verdict, with which every view starts. */
void print_totals(const Comparison *comparison);

/* Every table starts with these. */
#define CHANGE_COLUMNS                                                                             \
    {"change", .right = true}, {"of total", .right = true}, {"before", .right = true}, {           \
        "after", .right = true                                                                     \
    }

/* Adds the cells of CHANGE_COLUMNS. */
void change_cells(Table *table, const Comparison *comparison, const Cost cost[SIDES]);

/* Adds a function's name at a depth, marked if it is new or gone. */
void name_cell(Table *table, const Comparison *comparison, Id match, uint32_t depth,
               const Cost inclusive[SIDES]);

/* The changed rows that a table leaves out. */
typedef struct {
    size_t count;
    Cost cost[SIDES];
} Rest;

void add_to_rest(Rest *rest, const Cost cost[SIDES]);
void print_rest(const Comparison *comparison, const char *noun, size_t shown, const Rest *rest);

/* The sections that the summary shares with --lines and --functions. */
void print_line_changes(const Comparison *comparison, size_t usual_rows);
void print_function_changes(const Comparison *comparison, size_t usual_rows);

#endif
