/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Named regions: their figures, and their place in each thread's context. A region stays in the
 * stack when the function that began it returns, and leaves it wherever it ends. */
#ifndef FLAMEGRIND_REGION_H
#define FLAMEGRIND_REGION_H

#include "track/thread.h"

typedef struct Region {
    const char *name; /* NULL in the one that stands for toggled collection */
    uint32_t number;  /* from 1 */
    uint64_t count, total, least, most, ticks; /* since the last regions_zero */
    uint64_t elapsed;                          /* instructions, never zeroed */
    bool had_unmatched_end, was_left_open;
    bool has_news; /* since the last regions_zero */
} Region;

typedef struct RegionRun {
    const Region *region;
    uint64_t clock, ticks; /* at its beginning */
} RegionRun;

typedef LIST(Region *) RegionList;
extern RegionList all_regions;

Region *region_named(const char *name);
void region_begin(Thread *thread, Region *region);
/* Ends the thread's latest run of the region, even if others began later. */
void region_end(Thread *thread, Region *region);
/* Instructions in all its runs so far, those still open included. */
uint64_t region_elapsed(const char *name);

void regions_toggle_collection(Thread *thread);
/* Brings the thread's context into line with its open regions. */
void regions_apply(Thread *thread);
/* Ends what the thread left open, and notes that it did. */
void regions_close_all(Thread *thread);

void regions_each_open_run(const Thread *thread, void (*visit)(const Thread *, const RegionRun *));

void regions_release(Thread *thread);

/* Adds the open runs so far to the totals, before these are written. */
void regions_catch_up(void);
void regions_zero(void);

#endif
