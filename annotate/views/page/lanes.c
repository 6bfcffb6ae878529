/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/cutoff.h"
#include "analyse/stacks.h"
#include "report/places.h"
#include "report/slices.h"
#include "views/page/chart.h"

enum { MOST_PERIODS = 10000, MOST_SLOW_PERIODS = 1000, MOST_MARKS = 5000, MOST_WAITS = 5000 };

static size_t taken_with_quota(const size_t *counts, size_t kinds, size_t quota) {
    size_t taken = 0;
    for (size_t i = 0; i < kinds; i++) taken += counts[i] < quota ? counts[i] : quota;
    return taken;
}

/* Replaces each kind's count with how many of it must share a row, for there to be about `limit`
 * rows. The commonest kinds give way first. Returns whether any must share. */
static bool find_strides(size_t *counts, size_t kinds, size_t limit) {
    size_t quota = limit;
    while (quota > 1 && taken_with_quota(counts, kinds, quota) > limit) quota -= 1 + quota / 16;
    bool shares = false;
    for (size_t i = 0; i < kinds; i++) {
        counts[i] = (counts[i] + quota - 1) / quota;
        shares |= counts[i] > 1;
    }
    return shares;
}

/* Regions */

/* Successive runs of one region on one thread. */
typedef struct {
    Period extent;
    uint64_t count, instructions, wall_us; /* of the runs, without the time between them */
    uint64_t excess, wall_excess;          /* of a slow run, over its region's mean */
} Batch;

typedef ARRAY(Batch) Batches;

static uint64_t excess_of(uint64_t amount, uint64_t total, uint64_t count) {
    return count && amount / 2 > total / count ? amount - total / count : 0;
}

static int batch_order(const void *a, const void *b, void *unused) {
    return period_order(&((const Batch *)a)->extent, &((const Batch *)b)->extent, unused);
}

static Batches single_runs(const Chart *chart) {
    Batches runs = {0};
    array_each(period, &chart->profile->timeline.periods) {
        const Region *region = &chart->profile->regions.at[period->region];
        if (!thread_is_shown(chart->page->report, period->thread)) continue;
        array_push(&runs,
                   (Batch){*period, 1, period->length, period->wall_length_us,
                           excess_of(period->length, region->total, region->count),
                           excess_of(period->wall_length_us, region->wall_us, region->count)});
    }
    array_sort(&runs, batch_order, NULL);
    return runs;
}

/* False where the run is another thread's, or lies inside the batch. */
static bool extend_batch(Batch *batch, const Period *run) {
    Period *extent = &batch->extent;
    if (run->thread != extent->thread || run->start < extent->start + extent->length) return false;
    extent->length = run->start + run->length - extent->start;
    extent->wall_length_us = run->wall_us + run->wall_length_us - extent->wall_us;
    batch->count++;
    batch->instructions += run->length;
    batch->wall_us += run->wall_length_us;
    return true;
}

static void join_runs(Chart *chart, Batches *runs) {
    size_t regions = chart->profile->regions.count, kept = 0;
    size_t *strides = allocate(regions, sizeof *strides);
    Id *latest = allocate_ids(regions);
    array_each(run, runs) strides[run->extent.region]++;
    if (find_strides(strides, regions, MOST_PERIODS))
        add_sentence(&chart->notes, "A pale box stands for several runs of a region.");
    Cutoff slow = array_cutoff(runs, excess, MOST_SLOW_PERIODS);
    Cutoff wall_slow = array_cutoff(runs, wall_excess, MOST_SLOW_PERIODS);
    array_each(run, runs) {
        Id region = run->extent.region, last = latest[region];
        bool is_apart =
            run->extent.partial || run->excess > slow.size || run->wall_excess > wall_slow.size;
        if (!is_apart && last != NONE && runs->at[last].count < strides[region] &&
            extend_batch(&runs->at[last], &run->extent))
            continue;
        latest[region] = is_apart ? NONE : kept;
        runs->at[kept++] = *run;
    }
    runs->count = kept;
    free_each(strides, latest);
}

void chart_put_periods(Chart *chart) {
    Json *json = &chart->page->json;
    page_array(chart->page, "regions");
    array_each(region, &chart->profile->regions) {
        json_object(json, NULL);
        json_text(json, "name", region->name);
        json_number(json, "count", region->count);
        json_number(json, "total", region->total);
        json_number(json, "wall", region->wall_us);
        json_end(json);
    }
    json_end(json);

    Batches batches = single_runs(chart);
    join_runs(chart, &batches);
    page_array(chart->page, "periods");
    array_each(batch, &batches) {
        const Period *extent = &batch->extent;
        chart_row(chart, extent->thread, extent->start, extent->length);
        json_number(json, NULL, extent->wall_us);
        json_number(json, NULL, extent->wall_length_us);
        json_number(json, NULL, extent->region);
        json_number(json, NULL, extent->partial ? 0 : batch->count);
        if (batch->count > 1) {
            json_number(json, NULL, batch->instructions);
            json_number(json, NULL, batch->wall_us);
        }
        json_end(json);
    }
    json_end(json);
    array_free(&batches);
}

/* Marks */

void chart_put_marks(Chart *chart) {
    const Timeline *timeline = &chart->profile->timeline;
    Json *json = &chart->page->json;
    Map names = {0}; /* by address, as the profile keeps each string once */
    size_t *strides = allocate(timeline->marks.count, sizeof *strides);
    size_t *seen = allocate(timeline->marks.count, sizeof *seen), left_out = 0;
    array_each(mark, &timeline->marks) {
        if (thread_is_shown(chart->page->report, mark->thread))
            strides[map_intern(&names, (uintptr_t)mark->name, names.count)]++;
    }
    find_strides(strides, names.count, MOST_MARKS);
    page_array(chart->page, "marks");
    array_each(mark, &timeline->marks) {
        if (!thread_is_shown(chart->page->report, mark->thread)) continue;
        Id name = map_find(&names, (uintptr_t)mark->name);
        if (seen[name]++ % strides[name]) {
            left_out++;
            continue;
        }
        chart_row(chart, mark->thread, mark->clock, 0);
        json_number(json, NULL, mark->wall_us);
        json_number(json, NULL, 0);
        json_text(json, NULL, mark->name);
        json_end(json);
    }
    json_end(json);
    if (left_out)
        add_sentence(&chart->notes, "%s of the commonest marks are left out; --trace has them.",
                     grouped(left_out).text);
    map_free(&names);
    free_each(strides, seen);
}

/* Waits */

typedef ARRAY(Blocked) Waits;

static int wait_order(const void *left, const void *right, void *unused) {
    (void)unused;
    const Blocked *a = left, *b = right;
    if (a->thread != b->thread) return ORDER(a->thread, b->thread);
    return a->clock != b->clock ? ORDER(a->clock, b->clock) : ORDER(a->wall_us, b->wall_us);
}

/* Looking at a blocked program records its wait in pieces, with no instruction between them. */
static Waits whole_waits(const Chart *chart) {
    Waits waits = {0};
    array_each(wait, &chart->profile->timeline.blocked) {
        if (thread_is_shown(chart->page->report, wait->thread)) array_push(&waits, *wait);
    }
    array_sort(&waits, wait_order, NULL);
    size_t kept = 0;
    array_each(wait, &waits) {
        Blocked *last = kept ? &waits.at[kept - 1] : NULL;
        if (last && last->thread == wait->thread && last->clock == wait->clock &&
            last->stack == wait->stack)
            last->wall_length_us = wait->wall_us + wait->wall_length_us - last->wall_us;
        else
            waits.at[kept++] = *wait;
    }
    waits.count = kept;
    return waits;
}

/* Where in its own function a stack waits longest, or NONE. */
static Id waiting_frame(const Profile *profile, Id stack) {
    const Event *event = idle_event(profile);
    const Tally *longest = NULL;
    if (!event) return NONE;
    each_tally(tally, &event->costs, stack) {
        if (!longest || tally->count > longest->count) longest = tally;
    }
    return longest ? profile->pieces.at[profile->blocks.at[longest->block].first_piece].frame
                   : NONE;
}

static void put_frame(Page *page, const char *key, Id id) {
    const Frame *frame = &page->report->profile->frames.at[id];
    json_number(&page->json, key,
                page_frame(page, (Shown){page->report, frame->function, frame->depth > 0}));
}

/* The frames that calls would have around a wait, were none too short to be kept. */
static void put_path(Page *page, Id stack) {
    const Selection *selection = page->report->selection;
    Ids frames = {0};
    if (selection->counted[stack]) stack_frames(selection, stack, NONE, &frames);
    json_array(&page->json, "path");
    array_each(id, &frames) {
        if (!selection->hidden[selection->profile->frames.at[*id].function])
            put_frame(page, NULL, *id);
    }
    json_end(&page->json);
    array_free(&frames);
}

/* A wait goes by the name of what your code called, which says more than the innermost frame. */
static void put_cause(Page *page, Id stack) {
    const Report *report = page->report;
    Ids frames = {0};
    stack_frames(report->selection, stack, waiting_frame(report->profile, stack), &frames);
    size_t called = frames.count;
    while (called && !frame_is_mine(report->selection, frames.at[called - 1])) called--;
    page_object(page, NULL);
    put_path(page, stack);
    put_frame(page, "innermost", array_last(&frames));
    put_frame(page, "called",
              called && called < frames.count ? frames.at[called] : array_last(&frames));
    if (called) {
        Id line = frame_own_line(report->selection, frames.at[called - 1]);
        put_frame(page, "caller", frames.at[called - 1]);
        json_text(&page->json, "place", known_line(report, line));
        json_text(&page->json, "text", line_text(report, line));
    }
    json_end(&page->json);
    array_free(&frames);
}

void chart_put_waits(Chart *chart) {
    Json *json = &chart->page->json;
    Waits waits = whole_waits(chart);
    Cutoff cutoff = array_cutoff(&waits, wall_length_us, MOST_WAITS);
    bool is_cut = waits.count > MOST_WAITS;
    Map causes = {0};
    Ids stacks = {0};
    page_array(chart->page, "waits");
    array_each(wait, &waits) {
        if (is_cut && wait->wall_length_us <= cutoff.size) continue;
        Id cause = map_intern(&causes, wait->stack, stacks.count);
        if (cause == stacks.count) array_push(&stacks, wait->stack);
        chart_row(chart, wait->thread, wait->clock,
                  timeline_is_timed(chart->profile) ? wait->wall_length_us : 0);
        json_number(json, NULL, wait->wall_us);
        json_number(json, NULL, wait->wall_length_us);
        json_number(json, NULL, cause);
        json_end(json);
    }
    json_end(json);
    page_array(chart->page, "causes");
    array_each(stack, &stacks) put_cause(chart->page, *stack);
    json_end(json);
    if (is_cut)
        add_sentence(&chart->notes, "Waits of up to %s are left out; --trace has them.",
                     duration(cutoff.size).text);
    map_free(&causes);
    free_each(waits.at, stacks.at);
}
