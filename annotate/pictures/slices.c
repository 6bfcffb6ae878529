/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "pictures/slices.h"

#include "analyse/stacks.h"
#include "pictures/look.h"

/* A span that later ones may lie in. */
typedef struct {
    Id stack;
    uint64_t end;
    size_t frame_count; /* of its stack */
    uint32_t depth;     /* where the slices inside it start */
    uint32_t joinable;  /* the depth reached by the last span directly inside it */
} Enclosing;

typedef struct {
    const Profile *profile;
    Slices slices;
    ARRAY(Enclosing) open;
    Ids latest; /* per depth, the last slice */
    Ids frames;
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
    const Profile *profile = u->profile;
    stack_frames(profile, stack, NONE, &u->frames);
    if (profile->functions.at[profile->frames.at[u->frames.at[0]].function].hidden)
        u->frames.count = 0;
    if (is_above(profile, outer->stack, stack)) return outer->frame_count;
    bool adds_frame = u->frames.count && profile->stacks.at[stack].entered != ENTERED_CONTINUING &&
                      !profile->functions.at[stack_function(profile, stack)].hidden;
    return u->frames.count - adds_frame;
}

static bool extend_latest(Unfolder *u, Slice next) {
    Slice *latest = &u->slices.at[u->latest.at[next.depth]];
    if (latest->function != next.function || latest->start + latest->length != next.start)
        return false;
    latest->length += next.length;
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
    bool joins = span->joined;
    for (size_t i = find_frames(u, span->stack, outer); i < u->frames.count; i++, slice.depth++) {
        const Frame *frame = &u->profile->frames.at[u->frames.at[i]];
        slice.function = frame->function;
        slice.inlined = frame->depth > 0;
        joins = joins && slice.depth < outer->joinable && extend_latest(u, slice);
        if (!joins) add_slice(u, slice);
    }
    outer->joinable = slice.depth;
    array_push(&u->open, (Enclosing){span->stack, slice.start + slice.length, u->frames.count,
                                     slice.depth, 0});
}

Slices timeline_slices(const Report *report) {
    const Profile *profile = report->profile;
    Span *spans = profile->timeline.spans.at;
    Ids order = {0};
    for (Id i = 0; i < profile->timeline.spans.count; i++)
        if (spans[i].length && thread_is_shown(report, spans[i].thread) &&
            profile->selected.counted[spans[i].stack])
            array_push(&order, i);
    array_sort(&order, outer_first, spans);

    Unfolder u = {.profile = profile};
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
    return u.slices;
}

bool thread_is_shown(const Report *report, Id thread) {
    uint64_t wanted = report->options->filters.thread;
    return !wanted || report->profile->threads.at[thread].number == wanted;
}

char *thread_title(const Profile *profile, Id thread) {
    const Thread *it = &profile->threads.at[thread];
    return format_string("thread %s%s%s", grouped(it->number).text, *it->name ? ": " : "",
                         it->name);
}

char *timeline_note(const Profile *profile, uint64_t resolution) {
    const Event *event = &profile->events.at[0];
    bool timed = event_is_time(event);
    const char *clock = timed ? "The clock is wall time."
                              : "Each thread's clock counts its instructions, from its creator's "
                                "reading.";
    if (resolution <= 1) return copy_string(clock);
    return format_string("%s Calls shorter than %s%s are merged into their callers.", clock,
                         timed ? duration(resolution).text : grouped(resolution).text,
                         timed ? "" : " instructions");
}
