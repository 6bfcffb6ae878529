/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/timeline.h"

#include "base/text.h"
#include "track/shadow.h"

enum {
    /* Deeper frames get no spans: a deep recursion has only long ones, which would crowd out all.
     */
    DEEPEST_FRAME = 512,
    /* Marks may take one part in this many of the budget, and so may blocked calls. */
    SIDE_SHARE = 8,
};

Timeline timeline = {.budget = 8 << 20};
static size_t counts[MOMENT_BLOCKED + 1];
static uint64_t shortest_blocked; /* in ticks */

static bool is_worth_keeping(const Moment *moment) {
    if (moment->kind == MOMENT_BLOCKED) return moment->tick_length >= shortest_blocked;
    return moment->kind == MOMENT_MARK || moment->length * CLOCK_STEP >= timeline.resolution;
}

static void forget_short_moments(void) {
    size_t kept = 0;
    for (size_t i = 0; i < timeline.count; i++) {
        const Moment *moment = &timeline.moments[i];
        if (is_worth_keeping(moment))
            timeline.moments[kept++] = *moment;
        else
            counts[moment->kind]--;
    }
    timeline.count = kept;
}

static void add(const Thread *thread, Moment moment) {
    if (!is_worth_keeping(&moment)) return;
    moment.track = moment.owner = thread->number;
    timeline.moments[timeline.count++] = moment;
    counts[moment.kind]++;
    while (counts[MOMENT_BLOCKED] > timeline.capacity / SIDE_SHARE) {
        shortest_blocked = 2 * shortest_blocked + 1;
        forget_short_moments();
    }
    while (timeline.count == timeline.capacity) {
        timeline.resolution *= 2;
        forget_short_moments();
    }
}

void timeline_end_span(Thread *thread, Context *context, const Frame *frame) {
    if (!timeline.is_on || !context->function || context->function->is_stub) return;
    if ((size_t)(frame - thread->stack->frames) > DEEPEST_FRAME) return;
    while (context->how == HOW_GOING_ON) context = context->parent->parent;
    if (context->is_muted) return;
    uint64_t start = frame->clock / CLOCK_STEP;
    add(thread, (Moment){.context = context,
                         .clock = start,
                         .length = thread->registers.clock / CLOCK_STEP - start,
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

void timeline_enter_stack(Thread *thread) {
    treat_stacks(thread, START_SPANS);
}

void timeline_leave_stack(Thread *thread) {
    treat_stacks(thread, END_SPANS);
}

void timeline_end_stack(Thread *thread) {
    if (timeline.is_on) treat_frames(thread, thread->stack, END_SPANS);
}

void timeline_catch_up(void) {
    treat_threads(SPLIT_SPANS);
}

void timeline_zero(void) {
    timeline.count = timeline.marks_dropped = shortest_blocked = 0;
    timeline.resolution = CLOCK_STEP;
    for (size_t i = 0; i < COUNT_OF(counts); i++) counts[i] = 0;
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

void timeline_add_period(const Thread *thread, const Region *region, const RegionRun *run,
                         uint64_t end_ticks) {
    if (!timeline.is_on) return;
    add(thread, (Moment){.region = region,
                         .clock = run->clock / CLOCK_STEP,
                         .length = (thread->registers.clock - run->clock) / CLOCK_STEP,
                         .ticks = run->ticks,
                         .tick_length = end_ticks - run->ticks,
                         .kind = MOMENT_PERIOD});
}

void timeline_add_mark(const Thread *thread, const char *name) {
    if (!timeline.is_on) return;
    if (counts[MOMENT_MARK] >= timeline.capacity / SIDE_SHARE) {
        timeline.marks_dropped++;
        return;
    }
    add(thread, (Moment){.name = text_intern(name),
                         .clock = thread->registers.clock / CLOCK_STEP,
                         .ticks = host_ticks(),
                         .kind = MOMENT_MARK});
}

void timeline_add_blocked(const Thread *thread, uint64_t start_ticks, uint64_t end_ticks) {
    if (!timeline.is_on || thread->registers.context->is_muted) return;
    add(thread, (Moment){.context = thread->registers.context,
                         .clock = thread->registers.clock / CLOCK_STEP,
                         .ticks = start_ticks,
                         .tick_length = end_ticks - start_ticks,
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
