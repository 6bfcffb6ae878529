/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the user asked of a report. A number that was not given is negative, a string NULL. */
#ifndef FLAMEGRIND_REPORT_OPTIONS_H
#define FLAMEGRIND_REPORT_OPTIONS_H

#include "analyse/selection.h"
#include "symbolise/source_files.h"

typedef enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } ColorChoice;

typedef struct {
    Filters filters;
    Strings events; /* to set side by side */
    SourceSearch sources;
    Strings debug_directories;

    const char *view_argument; /* FN or FILE */
    const char *sort;          /* a column; see report/ranking.h */
    const char *output;        /* -o */
    double top;                /* rows; 0 for all */
    double threshold;          /* percent */
    bool inverted, all_frames, full_names, markdown;
    ColorChoice color;

    Strings diff; /* the base's profiles, summed */
    double fail_above;
    bool json; /* a table of benchmarks is written as JSON */

    bool implied_profiles; /* flamegrind_annotate would find the profiles without being told */
} ReportOptions;

#endif
