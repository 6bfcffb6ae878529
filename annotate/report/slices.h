/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The timeline's spans unfolded into one slice for each shown frame: what a flame chart draws. */
#ifndef FLAMEGRIND_REPORT_SLICES_H
#define FLAMEGRIND_REPORT_SLICES_H

#include "report/report.h"

typedef struct {
    Id thread, function;
    uint32_t depth;
    bool inlined;
    uint64_t start, length;
} Slice;

typedef ARRAY(Slice) Slices;

/* The slices that pass the filters: by thread, then by start, each before those inside it. */
Slices timeline_slices(const Report *report);

/* Compares two Periods, for array_sort: by thread, then by start, the outer first. */
int period_order(const void *left, const void *right, void *unused);

/* Whether --thread keeps this entry of Profile.threads. */
bool thread_is_shown(const Report *report, Id thread);

/* As its root frame is named: "thread 2: worker", "thread 1 of xz, pid 42". The caller frees it. */
char *thread_title(const Profile *profile, Id thread);

/* Whether the clock is wall time, in microseconds. If not, it counts instructions. */
static inline bool timeline_is_timed(const Profile *profile) {
    return main_event(profile)->measures == MEASURES_TIME;
}

/* A sentence on calls shorter than `resolution`, or "" if there are none. The caller frees it. */
char *timeline_resolution_note(const Profile *profile, uint64_t resolution);

/* What a timeline of this kind cannot show, or "". */
const char *timeline_notice(const Profile *profile);

/* A sentence on the clock, and then both of those. The caller frees it. */
char *timeline_note(const Profile *profile, uint64_t resolution);

#endif
