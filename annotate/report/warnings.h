/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a report must say besides its figures. Every rendering takes its sentences from here. */
#ifndef FLAMEGRIND_REPORT_WARNINGS_H
#define FLAMEGRIND_REPORT_WARNINGS_H

#include "report/report.h"

typedef enum {
    WARN_OF_FIGURES = 1, /* the caveats of analyse/caveats.h, which every view gives */
    WARN_OF_RUN = 2,     /* the advice of analyse/advice.h, on the run and the build behind it */
    WARN_OF_ALL = WARN_OF_FIGURES | WARN_OF_RUN,
} WarningKinds;

/* Caveats first, then advice by falling importance. Free them with sentences_free(). */
Sentences report_warnings(const Report *report, WarningKinds kinds);

#endif
