/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Ranks a table's rows by one of its columns, for --sort and whatever else lets the user choose.
 * Figures fall and names rise. Rows that tie keep their order. */
#ifndef FLAMEGRIND_REPORT_RANKING_H
#define FLAMEGRIND_REPORT_RANKING_H

#include "report/report.h"

typedef struct {
    const char *names; /* each followed by a space; the first is the one to show */
    /* A column has one of these three. */
    ptrdiff_t count; /* the offset in a row of a 64-bit count */
    double (*figure)(const Report *report, const void *row);
    int (*order)(const Report *report, const void *a, const void *b);
    const Cost *costs; /* if set, `count` is the offset of an Id, and this holds its figure */
} SortKey;

/* Each list ends with a key that has no names. They are for rows of LineCost, FunctionCost, Loop,
 * RegionCost, Total, CallEdge and OwnCaller. */
extern const SortKey line_keys[], function_keys[], loop_keys[], region_keys[], total_keys[],
    caller_keys[], callee_keys[], own_caller_keys[];

/* Sets `key` to the column that --sort names, or to NULL without --sort. False, with the report's
 * error set, where the table has no such column. */
bool chosen_key(const Report *report, const SortKey *keys, const SortKey **key);

/* The rows' indexes in rank order, to be freed. With no key they stay as they are. */
Id *ranked_order(const Report *report, const SortKey *key, const void *rows, size_t count,
                 size_t size);

/* Moves the rows into that order. Loops must not be moved, since they refer to each other. */
void rank_rows(const Report *report, const SortKey *key, void *rows, size_t count, size_t size);

#define rank_array(report, key, array)                                                             \
    rank_rows(report, key, (array)->at, (array)->count, sizeof *(array)->at)

#endif
