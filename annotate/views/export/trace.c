/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --trace: the timeline as Chrome trace events. */
#include "report/slices.h"
#include "util/json.h"
#include "views/graphics/look.h"
#include "views/view.h"

#include <inttypes.h>

typedef struct {
    const Report *report;
    const Profile *profile;
    Json *json;
    bool timed;
    uint64_t intervals;
} Trace;

/* Starts an event, and leaves it open for more fields. Traces know only microseconds, so an
 * instruction is written as a nanosecond. */
static void start_event(Trace *trace, char phase, Id thread, uint64_t clock, const char *name) {
    const Thread *it = &trace->profile->threads.at[thread];
    Json *json = trace->json;
    json_object(json, NULL);
    json_text(json, "ph", (char[]){phase, '\0'});
    json_number(json, "pid", it->pid);
    json_number(json, "tid", it->number);
    if (trace->timed)
        json_number(json, "ts", clock);
    else
        json_formatted(json, "ts", "%" PRIu64 ".%03" PRIu64, clock / 1000, clock % 1000);
    json_text(json, "name", name);
}

static void end_arguments_and_event(Trace *trace) {
    json_end(trace->json);
    json_end(trace->json);
}

static void put_naming(Trace *trace, Id thread, const char *kind, const char *name) {
    start_event(trace, 'M', thread, 0, kind);
    json_object(trace->json, "args");
    json_text(trace->json, "name", name);
    end_arguments_and_event(trace);
}

static void put_threads(Trace *trace, const char *title) {
    for (Id thread = 0; thread < trace->profile->threads.count; thread++) {
        if (!thread_is_shown(trace->report, thread)) continue;
        char *name = thread_title(trace->profile, thread);
        put_naming(trace, thread, "process_name", title);
        put_naming(trace, thread, "thread_name", name);
        free(name);
    }
}

static void put_edge(Trace *trace, char phase, const Slice *slice) {
    uint64_t clock = phase == 'B' ? slice->start : slice->start + slice->length;
    start_event(trace, phase, slice->thread, clock,
                short_name(trace->report->names, slice->function));
    json_text(trace->json, "cat", slice->inlined ? "inlined" : "call");
    json_end(trace->json);
}

/* Begin and end events, because a start plus a duration may round to past the caller's end. */
static void put_calls(Trace *trace) {
    Slices slices = timeline_slices(trace->report);
    ARRAY(const Slice *) open = {0};
    array_each(slice, &slices) {
        while (open.count > slice->depth) put_edge(trace, 'E', open.at[--open.count]);
        put_edge(trace, 'B', slice);
        array_push(&open, slice);
    }
    while (open.count) put_edge(trace, 'E', open.at[--open.count]);
    array_free(&open);
    array_free(&slices);
}

/* An asynchronous pair, which need not nest with the calls. */
static void put_interval(Trace *trace, const char *category, const char *name, Period period) {
    trace->intervals++;
    for (int end = 0; end <= 1; end++) {
        start_event(trace, end ? 'e' : 'b', period.thread, period.start + end * period.length,
                    name);
        json_text(trace->json, "cat", category);
        json_number(trace->json, "id", trace->intervals);
        json_object(trace->json, "args");
        json_number(trace->json, "wall_us", period.wall_us);
        json_number(trace->json, "wall_length_us", period.wall_length_us);
        if (period.partial) json_flag(trace->json, "partial", true);
        end_arguments_and_event(trace);
    }
}

static void put_happenings(Trace *trace) {
    const Profile *profile = trace->profile;
    array_each(period, &profile->timeline.periods) {
        if (thread_is_shown(trace->report, period->thread))
            put_interval(trace, "region", profile->regions.at[period->region].name, *period);
    }
    array_each(wait, &profile->timeline.blocked) {
        if (!thread_is_shown(trace->report, wait->thread)) continue;
        uint64_t length = trace->timed ? wait->wall_length_us : 0;
        Period period = {.thread = wait->thread,
                         .start = wait->clock,
                         .length = length,
                         .wall_us = wait->wall_us,
                         .wall_length_us = wait->wall_length_us};
        put_interval(trace, "blocked",
                     short_name(trace->report->names, stack_function(profile, wait->stack)),
                     period);
    }
    array_each(mark, &profile->timeline.marks) {
        if (!thread_is_shown(trace->report, mark->thread)) continue;
        start_event(trace, 'i', mark->thread, mark->clock, mark->name);
        json_text(trace->json, "cat", "mark");
        json_text(trace->json, "s", "t");
        json_object(trace->json, "args");
        json_number(trace->json, "wall_us", mark->wall_us);
        end_arguments_and_event(trace);
    }
}

bool view_trace(const Report *report) {
    const Profile *profile = report->profile;
    if (!profile->timeline.present)
        return refuse(
            report->error,
            "--trace needs a timeline, and this profile has none: record it with --timeline=yes");
    Json json = {.out = report->out};
    Trace trace = {report, profile, &json, timeline_is_timed(profile), 0};
    char *command = captioned_command(report);
    char *title = format_string("%s%s", command, trace.timed ? "" : " (1 ns is 1 instruction)");

    json_object(&json, NULL);
    json_text(&json, "displayTimeUnit", "ns");
    json_object(&json, "otherData");
    json_take_text(&json, "note", timeline_note(profile, profile->timeline.resolution));
    json_end(&json);
    json_array(&json, "traceEvents");
    json_break_each(&json, "");
    put_threads(&trace, title);
    put_calls(&trace);
    put_happenings(&trace);
    json_break(&json, "");
    json_end(&json);
    json_end(&json);
    free_each(command, title);
    return true;
}
