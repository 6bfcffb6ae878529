/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/timeline.h"

#include "base/text.h"
#include "track/shadow.h"

enum {
    /* Deeper frames get no spans: a deep recursion has only long ones, which would crowd out all.
     */
    DEEPEST_FRAME = 512,
    /* Marks may take one part in this many of the budget, and so may what is kept for its wall
     * time: blocked calls, and short runs of regions. */
    SIDE_SHARE = 8,
    /* The same for other runs of regions that are shorter than the resolution. */
    REGION_SHARE = 4,
    /* In ticks, about a third of a millisecond: a short run that took so long has waited. */
    SLOW_RUN = 1 << 20,
};

typedef enum Reason { FOR_NONE, FOR_LENGTH, FOR_REGION, FOR_TIME, FOR_NAME, REASON_COUNT } Reason;

Timeline timeline = {.budget = 8 << 20};
static size_t kept_for[REASON_COUNT];
static uint64_t shortest_run, shortest_time, first_ticks;

static Reason reason_to_keep(const Moment *moment) {
    if (moment->kind == MOMENT_MARK) return mark_series_keeps(moment->ticket) ? FOR_NAME : FOR_NONE;
    if (moment->kind != MOMENT_BLOCKED && moment->length * CLOCK_STEP >= timeline.resolution)
        return FOR_LENGTH;
    if (moment->kind == MOMENT_PERIOD && moment->length >= shortest_run) return FOR_REGION;
    uint64_t time = moment->end_ticks - moment->ticks;
    bool has_waited =
        moment->kind == MOMENT_BLOCKED || (moment->kind == MOMENT_PERIOD && time >= SLOW_RUN);
    return has_waited && time >= shortest_time ? FOR_TIME : FOR_NONE;
}

static void sift(bool keeps_open) {
    size_t count = 0;
    for (size_t i = 0; i < REASON_COUNT; i++) kept_for[i] = 0;
    for (size_t i = 0; i < timeline.count; i++) {
        const Moment *moment = &timeline.moments[i];
        Reason reason = moment->is_open && !keeps_open ? FOR_NONE : reason_to_keep(moment);
        kept_for[reason]++;
        if (reason != FOR_NONE)
            timeline.moments[count++] = *moment;
        else if (moment->kind == MOMENT_MARK)
            timeline.marks_dropped++;
    }
    timeline.count = count;
}

/* Raises the bar of whatever has too much. False if nothing has. */
static bool raise_bar(void) {
    if (kept_for[FOR_NAME] > timeline.capacity / SIDE_SHARE)
        mark_series_thin();
    else if (kept_for[FOR_TIME] > timeline.capacity / SIDE_SHARE)
        shortest_time = 2 * shortest_time + 1;
    else if (kept_for[FOR_REGION] > timeline.capacity / REGION_SHARE)
        shortest_run = 2 * shortest_run + 1;
    else if (timeline.count == timeline.capacity)
        timeline.resolution *= 2;
    else
        return false;
    return true;
}

static void add(const Thread *thread, Moment moment) {
    Reason reason = reason_to_keep(&moment);
    if (reason == FOR_NONE) return;
    moment.track = moment.owner = thread->number;
    moment.clock += thread->track.shift;
    timeline.moments[timeline.count++] = moment;
    kept_for[reason]++;
    while (raise_bar()) sift(true);
}

void timeline_end_span(Thread *thread, Context *context, const Frame *frame) {
    if (!timeline.is_on || !context->function || context->function->is_stub) return;
    if ((size_t)(frame - thread->stack->frames) > DEEPEST_FRAME) return;
    while (context->how == HOW_GOING_ON) context = context->parent->parent;
    if (context->is_muted) return;
    const Track *track = &thread->track;
    uint64_t start = frame->clock / CLOCK_STEP;
    add(thread, (Moment){.context = context,
                         .clock = start,
                         .length = thread->registers.clock / CLOCK_STEP - start,
                         .ticks = frame->clock == track->start_clock ? track->start_ticks : 0,
                         .end_ticks = host_ticks(),
                         .kind = MOMENT_SPAN,
                         .joins = frame->clock & SPAN_JOINS});
}

void timeline_split_span(Thread *thread) {
    if (!timeline.is_on || thread->registers.context->function->passes_through) return;
    Frame *top = shadow_top(thread);
    timeline_end_span(thread, thread->registers.context, top);
    top->clock = thread->registers.clock | SPAN_JOINS;
}

typedef enum SpanAction { START_SPANS, END_SPANS, SPLIT_SPANS } SpanAction;

static void treat_frames(Thread *thread, Stack *stack, SpanAction action) {
    bool is_current = stack == thread->stack;
    Context *context = is_current ? thread->registers.context : stack->context;
    Frame *top = is_current ? shadow_top(thread) : stack->top;
    Stack *current = thread->stack;
    thread->stack = stack;
    for (size_t depth = (size_t)(top - stack->frames) + 1; depth-- > 0;) {
        Frame *frame = &stack->frames[depth];
        /* Below a handler's first frame is the interrupted function, which has its own span. */
        bool is_borrowed =
            depth == 0 && stack->interrupted && context == stack->interrupted->context;
        if (action != START_SPANS && !is_borrowed) timeline_end_span(thread, context, frame);
        frame->clock = thread->registers.clock | (action == SPLIT_SPANS ? SPAN_JOINS : 0);
        context = frame->caller;
    }
    thread->stack = current;
}

static void treat_stacks(Thread *thread, SpanAction action) {
    if (!timeline.is_on) return;
    for (Stack *stack = thread->stack; stack; stack = stack->interrupted)
        treat_frames(thread, stack, action);
}

static void treat_threads(SpanAction action) {
    for (size_t i = 0; i < known_threads.count; i++) treat_stacks(known_threads.items[i], action);
}

static void start_track(Thread *thread, uint64_t ticks) {
    thread->track.start_clock = thread->registers.clock;
    thread->track.start_ticks = ticks;
}

void timeline_enter_stack(Thread *thread) {
    if (timeline.is_on && !thread->home) start_track(thread, host_ticks());
    treat_stacks(thread, START_SPANS);
}

void timeline_leave_stack(Thread *thread) {
    treat_stacks(thread, END_SPANS);
}

void timeline_end_stack(Thread *thread) {
    if (timeline.is_on) treat_frames(thread, thread->stack, END_SPANS);
}

static void add_period(const Thread *thread, const RegionRun *run, uint64_t end_ticks,
                       bool is_open) {
    if (!timeline.is_on || !run->region->name) return;
    bool is_older = run->ticks < first_ticks;
    uint64_t start = is_older ? thread->track.first_clock : run->clock;
    add(thread, (Moment){.region = run->region,
                         .clock = start / CLOCK_STEP,
                         .length = (thread->registers.clock - start) / CLOCK_STEP,
                         .ticks = is_older ? first_ticks : run->ticks,
                         .end_ticks = end_ticks,
                         .kind = MOMENT_PERIOD,
                         .is_partial = is_older || is_open,
                         .is_open = is_open});
}

static void add_open_period(const Thread *thread, const RegionRun *run) {
    add_period(thread, run, host_ticks(), true);
}

void timeline_catch_up(void) {
    if (!timeline.is_on) return;
    sift(false); /* what a snapshot found open has come further since */
    for (size_t i = 0; i < known_threads.count; i++)
        regions_each_open_run(known_threads.items[i], add_open_period);
    treat_threads(SPLIT_SPANS);
}

/* A thread that worked alone is far ahead of the others, and a chart of them would be mostly empty.
 * They move forward, so that successive dumps still follow each other. */
static void line_up_tracks(void) {
    uint64_t latest = 0;
    for (size_t i = 0; i < known_threads.count; i++) {
        const Thread *thread = known_threads.items[i];
        uint64_t reading = thread->registers.clock / CLOCK_STEP + thread->track.shift;
        if (!thread->is_finished && reading > latest) latest = reading;
    }
    for (size_t i = 0; i < known_threads.count; i++) {
        Thread *thread = known_threads.items[i];
        thread->track.shift = latest - thread->registers.clock / CLOCK_STEP;
        thread->track.first_clock = thread->registers.clock;
        start_track(thread, first_ticks);
    }
}

void timeline_zero(void) {
    timeline.count = timeline.marks_dropped = shortest_run = shortest_time = 0;
    timeline.resolution = CLOCK_STEP;
    first_ticks = host_ticks();
    for (size_t i = 0; i < REASON_COUNT; i++) kept_for[i] = 0;
    mark_series_forget();
    line_up_tracks();
    treat_threads(START_SPANS);
}

void timeline_turn(bool on) {
    if (on && !timeline.moments) {
        timeline.capacity = timeline.budget / sizeof *timeline.moments;
        timeline.moments = host_allocate(timeline.budget);
    }
    timeline.is_on = on;
    timeline_zero();
}

void timeline_add_period(const Thread *thread, const RegionRun *run, uint64_t end_ticks) {
    add_period(thread, run, end_ticks, false);
}

void timeline_add_mark(const Thread *thread, const char *name) {
    if (!timeline.is_on) return;
    MarkTicket ticket = mark_series_next(name);
    if (!mark_series_keeps(ticket)) {
        timeline.marks_dropped++;
        return;
    }
    add(thread, (Moment){.name = text_intern(name),
                         .clock = thread->registers.clock / CLOCK_STEP,
                         .ticket = ticket,
                         .ticks = host_ticks(),
                         .kind = MOMENT_MARK});
}

void timeline_add_blocked(const Thread *thread, uint64_t start_ticks, uint64_t end_ticks) {
    if (!timeline.is_on || thread->registers.context->is_muted) return;
    add(thread, (Moment){.context = thread->registers.context,
                         .clock = thread->registers.clock / CLOCK_STEP,
                         .ticks = start_ticks,
                         .end_ticks = end_ticks,
                         .kind = MOMENT_BLOCKED});
}

void timeline_graft(const Thread *from, const Thread *into, Graft *graft) {
    for (size_t i = 0; i < timeline.count; i++) {
        Moment *moment = &timeline.moments[i];
        if (moment->owner != from->number) continue;
        moment->owner = into->number;
        if (moment_has_context(moment)) moment->context = graft_context(graft, moment->context);
    }
}
