/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The flame chart's tracks. Each list names its track in every row, and the page groups them. */
#include "analyse/cutoff.h"
#include "report/slices.h"
#include "views/page/sections.h"

enum { MOST_CALLS = 80000, MOST_PERIODS = 10000, MOST_MARKS = 5000, MOST_WAITS = 5000 };

typedef struct {
    Page *page;
    const Profile *profile;
    Id *track_of_thread;
    Ids threads;
    size_t left_out;
} Chart;

/* A row starts with its track, its start and its length. False where it is not shown. */
static bool start_row(Chart *chart, Id thread, uint64_t start, uint64_t length, bool fits) {
    if (!thread_is_shown(chart->page->report, thread)) return false;
    chart->left_out += !fits;
    if (!fits) return false;
    if (chart->track_of_thread[thread] == NONE) {
        chart->track_of_thread[thread] = chart->threads.count;
        array_push(&chart->threads, thread);
    }
    Json *json = &chart->page->json;
    json_array(json, NULL);
    json_number(json, NULL, chart->track_of_thread[thread]);
    json_number(json, NULL, start);
    json_number(json, NULL, length);
    return true;
}

/* Returns the resolution that is left. */
static uint64_t put_calls(Chart *chart) {
    Page *page = chart->page;
    Json *json = &page->json;
    Slices slices = timeline_slices(page->report);
    Cutoff cutoff = array_cutoff(&slices, length, MOST_CALLS);
    page_array(page, "calls");
    array_each(slice, &slices) {
        if (!cutoff_keeps(&cutoff, slice->length) ||
            !start_row(chart, slice->thread, slice->start, slice->length, true))
            continue;
        json_number(json, NULL,
                    page_frame(page, (Shown){page->report, slice->function, slice->inlined}));
        json_number(json, NULL, slice->depth);
        json_end(json);
    }
    json_end(json);
    array_free(&slices);
    uint64_t recorded = chart->profile->timeline.resolution;
    return cutoff.size < recorded ? recorded : cutoff.size + 1;
}

static void put_periods(Chart *chart) {
    Json *json = &chart->page->json;
    Cutoff cutoff = array_cutoff(&chart->profile->timeline.periods, length, MOST_PERIODS);
    page_array(chart->page, "periods");
    array_each(period, &chart->profile->timeline.periods) {
        if (!start_row(chart, period->thread, period->start, period->length,
                       cutoff_keeps(&cutoff, period->length)))
            continue;
        json_text(json, NULL, chart->profile->regions.at[period->region].name);
        json_number(json, NULL, period->wall_us);
        json_number(json, NULL, period->wall_length_us);
        json_end(json);
    }
    json_end(json);
}

static void put_marks(Chart *chart) {
    Json *json = &chart->page->json;
    size_t seen = 0, stride = 1 + chart->profile->timeline.marks.count / (MOST_MARKS + 1);
    page_array(chart->page, "marks");
    array_each(mark, &chart->profile->timeline.marks) {
        if (!start_row(chart, mark->thread, mark->clock, 0, seen++ % stride == 0)) continue;
        json_text(json, NULL, mark->name);
        json_number(json, NULL, mark->wall_us);
        json_end(json);
    }
    json_end(json);
}

static void put_waits(Chart *chart, bool timed) {
    Page *page = chart->page;
    Json *json = &page->json;
    Cutoff cutoff = array_cutoff(&chart->profile->timeline.blocked, wall_length_us, MOST_WAITS);
    page_array(page, "waits");
    array_each(wait, &chart->profile->timeline.blocked) {
        if (!start_row(chart, wait->thread, wait->clock, timed ? wait->wall_length_us : 0,
                       cutoff_keeps(&cutoff, wait->wall_length_us)))
            continue;
        Shown shown = {page->report, stack_function(chart->profile, wait->stack), false};
        json_number(json, NULL, page_frame(page, shown));
        json_number(json, NULL, wait->wall_us);
        json_number(json, NULL, wait->wall_length_us);
        json_end(json);
    }
    json_end(json);
}

static void put_tracks(Chart *chart) {
    Json *json = &chart->page->json;
    page_array(chart->page, "tracks");
    array_each(thread, &chart->threads) {
        json_object(json, NULL);
        json_take_text(json, "name", thread_title(chart->profile, *thread));
        json_number(json, "thread", chart->profile->threads.at[*thread].number);
        json_end(json);
    }
    json_end(json);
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
    char *note = timeline_note(profile, put_calls(&chart));
    put_periods(&chart);
    put_marks(&chart);
    put_waits(&chart, timed);
    put_tracks(&chart);
    json_take_text(json, "note",
                   chart.left_out == 0
                       ? copy_string(note)
                       : format_string("%s %s marks, short regions and short waits are "
                                       "left out; --trace has them.",
                                       note, grouped(chart.left_out).text));
    json_end(json);
    free(note);
    free(chart.track_of_thread);
    array_free(&chart.threads);
}
