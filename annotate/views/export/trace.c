/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --trace: the timeline as Chrome trace events. */
#include "report/slices.h"
#include "util/text.h"
#include "views/graphics/look.h"
#include "views/pictures.h"

#include <inttypes.h>

typedef struct {
    const Report *report;
    const Profile *profile;
    FILE *out;
    bool timed;
    uint64_t events, intervals;
} Trace;

/* Starts an event, and leaves it open for more fields. Traces know only microseconds, so an
 * instruction is written as a nanosecond. */
static void start_event(Trace *trace, char phase, Id thread, uint64_t clock, const char *name) {
    const Thread *it = &trace->profile->threads.at[thread];
    if (trace->events++) fputc(',', trace->out);
    fprintf(trace->out, "\n{\"ph\":\"%c\",\"pid\":%" PRIu64 ",\"tid\":%" PRIu64 ",\"ts\":", phase,
            it->pid, it->number);
    if (trace->timed)
        fprintf(trace->out, "%" PRIu64, clock);
    else
        fprintf(trace->out, "%" PRIu64 ".%03" PRIu64, clock / 1000, clock % 1000);
    fputs(",\"name\":", trace->out);
    text_put_json(trace->out, name);
}

static void put_naming(Trace *trace, Id thread, const char *kind, const char *name) {
    start_event(trace, 'M', thread, 0, kind);
    fputs(",\"args\":{\"name\":", trace->out);
    text_put_json(trace->out, name);
    fputs("}}", trace->out);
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
    fprintf(trace->out, ",\"cat\":\"%s\"}", slice->inlined ? "inlined" : "call");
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
        fprintf(trace->out,
                ",\"cat\":\"%s\",\"id\":%" PRIu64 ",\"args\":{\"wall_us\":%" PRIu64
                ",\"wall_length_us\":%" PRIu64 "}}",
                category, trace->intervals, period.wall_us, period.wall_length_us);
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
        Period period = {wait->thread, NONE,          wait->clock,
                         length,       wait->wall_us, wait->wall_length_us};
        put_interval(trace, "blocked",
                     short_name(trace->report->names, stack_function(profile, wait->stack)),
                     period);
    }
    array_each(mark, &profile->timeline.marks) {
        if (!thread_is_shown(trace->report, mark->thread)) continue;
        start_event(trace, 'i', mark->thread, mark->clock, mark->name);
        fprintf(trace->out, ",\"cat\":\"mark\",\"s\":\"t\",\"args\":{\"wall_us\":%" PRIu64 "}}",
                mark->wall_us);
    }
}

int view_trace(const Report *report) {
    const Profile *profile = report->profile;
    if (!profile->timeline.present)
        fail("--trace needs a timeline, and this profile has none: record it with --timeline=yes");
    Trace trace = {report, profile, report->out, event_is_time(&profile->events.at[0]), 0, 0};
    char *note = timeline_note(profile, profile->timeline.resolution);
    char *command = captioned_command(profile);
    char *title = format_string("%s%s", command, trace.timed ? "" : " (1 ns is 1 instruction)");

    fputs("{\"displayTimeUnit\":\"ns\",\"otherData\":{\"note\":", trace.out);
    text_put_json(trace.out, note);
    fputs("},\"traceEvents\":[", trace.out);
    put_threads(&trace, title);
    put_calls(&trace);
    put_happenings(&trace);
    fputs("\n]}\n", trace.out);
    free(note);
    free(command);
    free(title);
    return 0;
}
