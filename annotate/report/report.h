/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a view is given. */
#ifndef FLAMEGRIND_REPORT_REPORT_H
#define FLAMEGRIND_REPORT_REPORT_H

#include "analyse/names.h"
#include "cli/options.h"
#include "util/number.h"

#include <stdio.h>

typedef struct {
    Profile *profile; /* selected by options->filters; a view may select again */
    const Options *options;
    Names *names;
    Sources *sources;
    FILE *out; /* the caller opens it, checks it for errors and closes it */
    int width; /* columns */
    bool color;
} Report;

/* Chooses the width and colours that suit `out`. */
Report report_new(Profile *profile, const Options *options, FILE *out);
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
