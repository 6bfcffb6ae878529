/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The flame chart's tracks. Each list names its track in every row, and the page groups them. */
#include "analyse/cutoff.h"
#include "report/slices.h"
#include "util/text.h"
#include "views/page/sections.h"

#include <inttypes.h>

enum { MOST_CALLS = 80000, MOST_PERIODS = 10000, MOST_MARKS = 5000, MOST_WAITS = 5000 };

typedef struct {
    Page *page;
    const Profile *profile;
    Id *track_of_thread;
    Ids threads;
    size_t rows, left_out;
} Chart;

static void start_list(Chart *chart, const char *key) {
    fprintf(chart->page->out, "\n\"%s\":[", key);
    chart->rows = 0;
}

static bool start_row(Chart *chart, Id thread, bool fits) {
    if (!thread_is_shown(chart->page->report, thread)) return false;
    chart->left_out += !fits;
    if (!fits) return false;
    if (chart->track_of_thread[thread] == NONE) {
        chart->track_of_thread[thread] = chart->threads.count;
        array_push(&chart->threads, thread);
    }
    page_separate(chart->page, chart->rows++);
    fprintf(chart->page->out, "[%" PRIu32 ",", chart->track_of_thread[thread]);
    return true;
}

/* Returns the resolution that is left. */
static uint64_t put_calls(Chart *chart) {
    Page *page = chart->page;
    Slices slices = timeline_slices(page->report);
    Cutoff cutoff = array_cutoff(&slices, length, MOST_CALLS);
    start_list(chart, "calls");
    array_each(slice, &slices) {
        if (!cutoff_keeps(&cutoff, slice->length) || !start_row(chart, slice->thread, true))
            continue;
        Id frame = page_frame(page, (Shown){page->report, slice->function, slice->inlined});
        fprintf(page->out, "%" PRIu64 ",%" PRIu64 ",%" PRIu32 ",%" PRIu32 "]", slice->start,
                slice->length, frame, slice->depth);
    }
    fputs("],", page->out);
    array_free(&slices);
    uint64_t recorded = chart->profile->timeline.resolution;
    return cutoff.size < recorded ? recorded : cutoff.size + 1;
}

static void put_periods(Chart *chart) {
    FILE *out = chart->page->out;
    Cutoff cutoff = array_cutoff(&chart->profile->timeline.periods, length, MOST_PERIODS);
    start_list(chart, "periods");
    array_each(period, &chart->profile->timeline.periods) {
        if (!start_row(chart, period->thread, cutoff_keeps(&cutoff, period->length))) continue;
        fprintf(out, "%" PRIu64 ",%" PRIu64 ",", period->start, period->length);
        text_put_json(out, chart->profile->regions.at[period->region].name);
        fprintf(out, ",%" PRIu64 ",%" PRIu64 "]", period->wall_us, period->wall_length_us);
    }
    fputs("],", out);
}

static void put_marks(Chart *chart) {
    FILE *out = chart->page->out;
    size_t seen = 0, stride = 1 + chart->profile->timeline.marks.count / (MOST_MARKS + 1);
    start_list(chart, "marks");
    array_each(mark, &chart->profile->timeline.marks) {
        if (!start_row(chart, mark->thread, seen++ % stride == 0)) continue;
        fprintf(out, "%" PRIu64 ",0,", mark->clock);
        text_put_json(out, mark->name);
        fprintf(out, ",%" PRIu64 "]", mark->wall_us);
    }
    fputs("],", out);
}

static void put_waits(Chart *chart, bool timed) {
    Page *page = chart->page;
    Cutoff cutoff = array_cutoff(&chart->profile->timeline.blocked, wall_length_us, MOST_WAITS);
    start_list(chart, "waits");
    array_each(wait, &chart->profile->timeline.blocked) {
        if (!start_row(chart, wait->thread, cutoff_keeps(&cutoff, wait->wall_length_us))) continue;
        Shown shown = {page->report, stack_function(chart->profile, wait->stack), false};
        fprintf(page->out, "%" PRIu64 ",%" PRIu64 ",%" PRIu32 ",%" PRIu64 ",%" PRIu64 "]",
                wait->clock, timed ? wait->wall_length_us : 0, page_frame(page, shown),
                wait->wall_us, wait->wall_length_us);
    }
    fputs("],", page->out);
}

static void put_tracks(Chart *chart) {
    start_list(chart, "tracks");
    array_each(thread, &chart->threads) {
        page_separate(chart->page, chart->rows++);
        fputc('{', chart->page->out);
        page_take_field(chart->page, "name", thread_title(chart->profile, *thread));
        fprintf(chart->page->out, "\"thread\":%" PRIu64 "}",
                chart->profile->threads.at[*thread].number);
    }
    fputs("],", chart->page->out);
}

void page_put_timeline(Page *page) {
    const Profile *profile = page->report->profile;
    if (!profile->timeline.present) return;
    Chart chart = {page, profile, .track_of_thread = allocate_ids(profile->threads.count)};
    bool timed = event_is_time(&profile->events.at[0]);
    fprintf(page->out, "\n\"timeline\":{\"timed\":%s,", timed ? "true" : "false");
    page_put_field(page, "event", timed ? "wall time" : profile->events.at[0].name);
    char *note = timeline_note(profile, put_calls(&chart));
    put_periods(&chart);
    put_marks(&chart);
    put_waits(&chart, timed);
    put_tracks(&chart);
    page_end_with_note(page, chart.left_out == 0
                                 ? copy_string(note)
                                 : format_string("%s %s marks, short regions and short waits are "
                                                 "left out; --trace has them.",
                                                 note, grouped(chart.left_out).text));
    free(note);
    free(chart.track_of_thread);
    array_free(&chart.threads);
}
