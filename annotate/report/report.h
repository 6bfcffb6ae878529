/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a view is given: a selection of a profile, its names and sources, and where to write. */
#ifndef FLAMEGRIND_REPORT_REPORT_H
#define FLAMEGRIND_REPORT_REPORT_H

#include "analyse/names.h"
#include "analyse/source.h"
#include "report/options.h"
#include "util/number.h"

#include <stdio.h>

typedef struct {
    const Profile *profile;
    const Selection *selection;
    const ReportOptions *options;
    Names *names;
    Sources *sources;
    FILE *out; /* the caller opens it, checks it for errors and closes it */
    int width; /* columns */
    bool color;
    Error *error; /* where a view that gives up says why */
} Report;

/* Selects by the options' filters, and chooses the width and colours that suit `out`. NULL where a
 * filter matches nothing. All the arguments must outlive the report. */
Report *report_new(const Profile *profile, const ReportOptions *options, FILE *out, Error *error);

/* One with no profile, which can only be written to, or be a model. It needs no freeing. */
Report report_blank(const ReportOptions *options, FILE *out, Error *error);

/* A report of another profile or other filters, written like `model`; or NULL, with its error. */
Report *report_like(const Report *model, const Profile *profile, const Filters *filters);

void report_free(Report *report);

/* The least cost worth showing: --threshold, else `usual_percent`, of the selected total. */
Cost report_least(const Report *report, double usual_percent);

/* The most rows to show: --top, else `usual`. */
size_t report_top(const Report *report, size_t usual);

/* A cost of the selected event: 1,234,567 or 12.3 ms. */
Numeral report_cost(const Report *report, Cost cost);

/* Its share of the selected total. */
Numeral report_share(const Report *report, Cost cost);

#endif
