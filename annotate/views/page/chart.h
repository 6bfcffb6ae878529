/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The flame chart's data while it is written. Each list names its track in every row, and the page
 * groups them. web/axis.js gives the shape. */
#ifndef FLAMEGRIND_VIEWS_PAGE_CHART_H
#define FLAMEGRIND_VIEWS_PAGE_CHART_H

#include "views/page/index.h"

typedef struct {
    Page *page;
    const Profile *profile;
    Id *track_of_thread;
    Ids threads;
    Sentences notes; /* on what is left out */
} Chart;

/* Starts a row with its track, its start and its length. The thread must be shown. */
static inline void chart_row(Chart *chart, Id thread, uint64_t start, uint64_t length) {
    if (chart->track_of_thread[thread] == NONE) {
        chart->track_of_thread[thread] = chart->threads.count;
        array_push(&chart->threads, thread);
    }
    Json *json = &chart->page->json;
    json_array(json, NULL);
    json_number(json, NULL, chart->track_of_thread[thread]);
    json_number(json, NULL, start);
    json_number(json, NULL, length);
}

/* The lanes above the calls. Each is cut down evenly along the whole timeline, and spares what is
 * rare or long. */
void chart_put_periods(Chart *chart);
void chart_put_marks(Chart *chart);
void chart_put_waits(Chart *chart);

#endif
