/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The flame chart's tracks, their calls, and the readings that place those in wall time. */
#include "analyse/cutoff.h"
#include "report/slices.h"
#include "views/page/chart.h"
#include "views/page/sections.h"

enum { MOST_CALLS = 80000, MOST_READINGS = 20000 };

/* Equal calls are kept or left out together, or the chart would stop half-way. */
static void put_calls(Chart *chart) {
    Page *page = chart->page;
    Json *json = &page->json;
    Slices slices = timeline_slices(page->report);
    uint64_t shortest = array_cutoff(&slices, length, MOST_CALLS).size + 1;
    page_array(page, "calls");
    array_each(slice, &slices) {
        if (slice->length < shortest) continue;
        chart_row(chart, slice->thread, slice->start, slice->length);
        json_number(json, NULL,
                    page_frame(page, (Shown){page->report, slice->function, slice->inlined}));
        json_number(json, NULL, slice->depth);
        json_end(json);
    }
    json_end(json);
    array_free(&slices);

    uint64_t recorded = chart->profile->timeline.resolution;
    char *note =
        timeline_resolution_note(chart->profile, shortest < recorded ? recorded : shortest);
    json_flag(json, "isCoarse", *note);
    if (*note) add_sentence(&chart->notes, "%s", note);
    free(note);
}

static void note_missing_runs(Chart *chart) {
    const Profile *profile = chart->profile;
    uint64_t ran = 0, recorded = profile->timeline.periods.count;
    array_each(region, &profile->regions) ran += region->count;
    if (profile->timeline.resolution > 1 && ran > recorded)
        add_sentence(&chart->notes,
                     "The shortest %s of %s runs of regions are not recorded; a larger "
                     "--timeline-memory keeps more.",
                     grouped(ran - recorded).text, grouped(ran).text);
}

typedef ARRAY(ClockReading) Readings;

static int reading_order(const void *left, const void *right, void *unused) {
    (void)unused;
    const ClockReading *a = left, *b = right;
    if (a->thread != b->thread) return ORDER(a->thread, b->thread);
    return a->clock != b->clock ? ORDER(a->clock, b->clock) : ORDER(a->wall_us, b->wall_us);
}

/* Drops a reading only where its neighbours are within `gap` microseconds of each other. */
static void thin_readings(Readings *readings, uint64_t gap) {
    size_t kept = 1;
    for (size_t i = 1; i < readings->count; i++) {
        const ClockReading *last = &readings->at[kept - 1], *next = &readings->at[i + 1];
        if (i + 1 == readings->count || next->thread != last->thread ||
            next->wall_us - last->wall_us > gap)
            readings->at[kept++] = readings->at[i];
    }
    readings->count = kept;
}

static void put_readings(Chart *chart) {
    Json *json = &chart->page->json;
    Readings readings = {0};
    array_each(reading, &chart->profile->timeline.readings) {
        if (chart->track_of_thread[reading->thread] != NONE) array_push(&readings, *reading);
    }
    array_sort(&readings, reading_order, NULL);
    for (uint64_t gap = 1; gap && readings.count > MOST_READINGS; gap *= 2)
        thin_readings(&readings, gap);
    page_array(chart->page, "readings");
    array_each(reading, &readings) {
        chart_row(chart, reading->thread, reading->clock, 0);
        json_number(json, NULL, reading->wall_us);
        json_number(json, NULL, 0);
        json_end(json);
    }
    json_end(json);
    array_free(&readings);
}

static void put_tracks(Chart *chart) {
    const Thread *threads = chart->profile->threads.at;
    Json *json = &chart->page->json;
    uint64_t first = UINT64_MAX;
    bool has_processes = false;
    array_each(id, &chart->threads) {
        if (threads[*id].origin_us < first) first = threads[*id].origin_us;
        has_processes |= threads[*id].pid != threads[chart->threads.at[0]].pid;
    }
    page_array(chart->page, "tracks");
    array_each(id, &chart->threads) {
        json_object(json, NULL);
        json_take_text(json, "name", thread_title(chart->profile, *id));
        json_number(json, "thread", threads[*id].number);
        json_number(json, "origin", first ? threads[*id].origin_us - first : 0);
        json_end(json);
    }
    json_end(json);
    if (has_processes && !first && !timeline_is_timed(chart->profile))
        add_sentence(&chart->notes, "Each process's wall time counts from its own start.");
}

void page_put_timeline(Page *page) {
    const Profile *profile = page->report->profile;
    if (!profile->timeline.present) return;
    Json *json = &page->json;
    Chart chart = {page, profile, .track_of_thread = allocate_ids(profile->threads.count)};
    bool timed = timeline_is_timed(profile);
    page_object(page, "timeline");
    json_flag(json, "timed", timed);
    json_text(json, "event", timed ? "wall time" : main_event(profile)->noun);
    json_text(json, "notice", timeline_notice(profile));
    put_calls(&chart);
    note_missing_runs(&chart);
    chart_put_periods(&chart);
    chart_put_marks(&chart);
    chart_put_waits(&chart);
    put_readings(&chart);
    put_tracks(&chart);
    json_array(json, "notes");
    array_each(note, &chart.notes) json_text(json, NULL, *note);
    json_end(json);
    json_end(json);
    sentences_free(&chart.notes);
    free_each(chart.track_of_thread, chart.threads.at);
}
