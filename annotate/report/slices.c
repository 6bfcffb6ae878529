/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/slices.h"

#include "analyse/stacks.h"
#include "util/search.h"

#include <inttypes.h>

/* A span that later ones may lie in. */
typedef struct {
    Id stack;
    uint64_t end;
    size_t frame_count; /* of its stack */
    uint32_t depth;     /* where the slices inside it start */
    uint64_t last_end;  /* of the last span directly inside it */
    uint32_t joinable;  /* the depth that that span reached */
} Enclosing;

typedef struct {
    Id thread, function;
    uint64_t clock;
} RegionStart;

typedef struct {
    const Selection *selection;
    Slices slices;
    ARRAY(Enclosing) open;
    Ids latest; /* per depth, the last slice */
    Ids frames;
    ARRAY(RegionStart) region_starts; /* sorted */
} Unfolder;

static int outer_first(const void *left, const void *right, void *spans) {
    const Span *a = (Span *)spans + *(const Id *)left, *b = (Span *)spans + *(const Id *)right;
    if (a->thread != b->thread) return ORDER(a->thread, b->thread);
    if (a->start != b->start) return ORDER(a->start, b->start);
    return a->length != b->length ? ORDER(b->length, a->length) : ORDER(b, a);
}

static bool is_above(const Profile *profile, Id ancestor, Id stack) {
    if (ancestor == NONE) return true;
    do stack = profile->stacks.at[stack].parent;
    while (stack != NONE && stack > ancestor);
    return stack == ancestor;
}

/* Finds the stack's frames, and returns the index of the first that is not in `outer` yet. */
static size_t find_frames(Unfolder *u, Id stack, const Enclosing *outer) {
    const Selection *selection = u->selection;
    const Profile *profile = selection->profile;
    stack_frames(selection, stack, NONE, &u->frames);
    if (selection->hidden[profile->frames.at[u->frames.at[0]].function]) u->frames.count = 0;
    if (is_above(profile, outer->stack, stack)) return outer->frame_count;
    bool adds_frame = u->frames.count && profile->stacks.at[stack].entered != ENTERED_CONTINUING &&
                      !selection->hidden[stack_function(profile, stack)];
    return u->frames.count - adds_frame;
}

static int start_order(const void *left, const void *right, void *unused) {
    (void)unused;
    const RegionStart *a = left, *b = right;
    int order = ORDER(key_pair(a->thread, a->function), key_pair(b->thread, b->function));
    return order ? order : ORDER(a->clock, b->clock);
}

static void list_region_starts(Unfolder *u) {
    const Profile *profile = u->selection->profile;
    array_each(period, &profile->timeline.periods) {
        Id function = profile->codes.at[profile->regions.at[period->region].code].function;
        array_push(&u->region_starts, (RegionStart){period->thread, function, period->start});
    }
    array_sort(&u->region_starts, start_order, NULL);
}

/* Whether the region's latest run, at the time `now`, began before `since`. */
static bool has_run_since(const Unfolder *u, RegionStart now, uint64_t since) {
    size_t begun = array_rank(start, &u->region_starts, start_order(start, &now, NULL) <= 0);
    if (begun == 0) return false;
    const RegionStart *run = &u->region_starts.at[begun - 1];
    return run->thread == now.thread && run->function == now.function && run->clock < since;
}

/* How many of the span's frames may be the same calls as the last span's: all where it is joined,
 * and otherwise those down to a region that ran on in between. */
static size_t frames_going_on(const Unfolder *u, const Span *span, size_t first, uint64_t since) {
    if (span->joined && span->start == since) return u->frames.count;
    for (size_t end = u->frames.count; end > first; end--) {
        Id function = u->selection->profile->frames.at[u->frames.at[end - 1]].function;
        if (u->selection->profile->functions.at[function].kind == FUNCTION_REGION &&
            has_run_since(u, (RegionStart){span->thread, function, span->start}, since))
            return end;
    }
    return 0;
}

static bool extend_latest(Unfolder *u, Slice next) {
    Slice *latest = &u->slices.at[u->latest.at[next.depth]];
    if (latest->function != next.function) return false;
    latest->length = next.start + next.length - latest->start;
    return true;
}

static void add_slice(Unfolder *u, Slice slice) {
    u->latest.count = slice.depth;
    array_push(&u->latest, (Id)u->slices.count);
    array_push(&u->slices, slice);
}

static void unfold(Unfolder *u, const Span *span) {
    while (u->open.count > 1 && array_last(&u->open).end <= span->start) u->open.count--;
    Enclosing *outer = &array_last(&u->open);
    uint64_t room = outer->end - span->start;
    Slice slice = {.thread = span->thread,
                   .depth = outer->depth,
                   .start = span->start,
                   .length = span->length < room ? span->length : room};
    size_t first = find_frames(u, span->stack, outer);
    size_t going_on = frames_going_on(u, span, first, outer->last_end);
    for (size_t i = first; i < u->frames.count; i++, slice.depth++) {
        const Frame *frame = &u->selection->profile->frames.at[u->frames.at[i]];
        slice.function = frame->function;
        slice.inlined = frame->depth > 0;
        if (i < going_on && slice.depth < outer->joinable && extend_latest(u, slice)) continue;
        going_on = 0;
        add_slice(u, slice);
    }
    uint64_t end = outer->last_end = slice.start + slice.length;
    outer->joinable = slice.depth;
    array_push(&u->open, (Enclosing){span->stack, end, u->frames.count, .depth = slice.depth});
}

Slices timeline_slices(const Report *report) {
    const Profile *profile = report->profile;
    Span *spans = profile->timeline.spans.at;
    Ids order = {0};
    for (Id i = 0; i < profile->timeline.spans.count; i++)
        if (spans[i].length && thread_is_shown(report, spans[i].thread) &&
            report->selection->counted[spans[i].stack])
            array_push(&order, i);
    array_sort(&order, outer_first, spans);

    Unfolder u = {.selection = report->selection};
    list_region_starts(&u);
    for (size_t i = 0; i < order.count; i++) {
        if (i == 0 || spans[order.at[i]].thread != spans[order.at[i - 1]].thread) {
            u.open.count = 0;
            array_push(&u.open, (Enclosing){.stack = NONE, .end = UINT64_MAX});
        }
        unfold(&u, &spans[order.at[i]]);
    }
    array_free(&order);
    array_free(&u.open);
    array_free(&u.latest);
    array_free(&u.frames);
    array_free(&u.region_starts);
    return u.slices;
}

bool thread_is_shown(const Report *report, Id thread) {
    uint64_t wanted = report->selection->thread;
    return !wanted || report->profile->threads.at[thread].number == wanted;
}

char *thread_title(const Profile *profile, Id thread) {
    const Thread *it = &profile->threads.at[thread];
    const char *colon = *it->name ? ": " : "";
    if (it->pid == profile->threads.at[0].pid)
        return format_string("thread %" PRIu64 "%s%s", it->number, colon, it->name);
    return format_string("process %" PRIu64 ", thread %" PRIu64 "%s%s", it->pid, it->number, colon,
                         it->name);
}

char *timeline_note(const Profile *profile, uint64_t resolution) {
    bool timed = timeline_is_timed(profile);
    const char *clock = timed ? "The clock is wall time."
                              : "Each thread's clock counts its instructions, from its creator's "
                                "reading.";
    if (resolution <= 1) return copy_string(clock);
    return format_string("%s Calls shorter than %s%s are merged into their callers.", clock,
                         timed ? duration(resolution).text : grouped(resolution).text,
                         timed ? "" : " instructions");
}
