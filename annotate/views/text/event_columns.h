/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The columns that --events adds to a table. Without that option there are none. */
#ifndef FLAMEGRIND_VIEWS_TEXT_EVENT_COLUMNS_H
#define FLAMEGRIND_VIEWS_TEXT_EVENT_COLUMNS_H

#include "analyse/breakdown.h"
#include "report/ranking.h"
#include "views/text/table.h"

typedef struct {
    const Event *event;
    char *title;
    Cost total, *costs;
} EventColumn;

typedef struct {
    const Report *report;
    Breakdown by;
    ARRAY(EventColumn) events;
    bool has_selected;     /* one of them is the report's event, which then needs no other column */
    ARRAY(Column) columns; /* of the latest table */
    SortKey key;
    Sentences caveats;         /* on the heap, for each event in turn */
    size_t caveats_in_heading; /* the first ones, which are of the report's event */
} EventColumns;

/* False, with the report's error, where the profile lacks one of the events. */
bool event_columns_new(EventColumns *columns, const Report *report, Breakdown by);

/* Like chosen_key(), but --sort may name one of the events too. `id_offset` is that of the line or
 * function in a row. On failure the columns are freed. */
bool event_columns_key(EventColumns *columns, const SortKey *keys, ptrdiff_t id_offset,
                       const SortKey **key);

/* A table of the view's columns, with the events' after the first. */
Table *event_columns_table(EventColumns *columns, const Column *own, size_t count);

/* The events' cells for a line or a function, which may be NONE. */
void event_columns_cells(const EventColumns *columns, Table *table, Id id);

/* Says what the columns hold, their totals and their caveats, and frees them. */
void event_columns_finish(EventColumns *columns);

#endif
