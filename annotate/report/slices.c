/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One sweep along each thread's clock keeps a stack of what encloses the present. A span adds the
 * frames that its stack has beyond the enclosing one's.
 *
 * A region's run is no call: it may have none inside it, and may outlive the call that began it. So
 * it is laid out in legs, each within one span and around whole ones. Here `open` begins R, and
 * `close` ends it:
 *
 *     main....................
 *     open....  R.......close.
 *          R..  work    R.
 */
#include "report/slices.h"

#include "analyse/stacks.h"

#include <string.h>

/* A span or a leg, which later ones may lie in. */
typedef struct {
    Id running;         /* the stack that regions begin in */
    Id stack;           /* the innermost that is drawn */
    size_t frame_count; /* of that */
    uint64_t end;
    uint32_t depth;       /* where the slices inside it start */
    const Region *region; /* of a leg */
    bool has_own_stack;   /* as a leg has where the region began in the enclosing call */
} Enclosing;

typedef struct {
    const Selection *selection;
    const Profile *profile;
    Slices slices;
    ARRAY(Enclosing) open;
    Ids latest;   /* per depth, the last slice */
    Id *depth_of; /* per function, that of its last slice */
    Ids frames;
    Map region_stacks; /* by the stack that they begin in or NONE for any, and their code */

    Id thread;
    uint64_t now;
    ARRAY(Period) periods; /* in the sweep's order */
    size_t begun;
    ARRAY(Period) under_way; /* outermost first */
} Unfolder;

static int outer_first(const void *left, const void *right, void *spans) {
    const Span *a = (Span *)spans + *(const Id *)left, *b = (Span *)spans + *(const Id *)right;
    if (a->thread != b->thread) return ORDER(a->thread, b->thread);
    if (a->start != b->start) return ORDER(a->start, b->start);
    return a->length != b->length ? ORDER(b->length, a->length) : ORDER(b, a);
}

int period_order(const void *left, const void *right, void *unused) {
    (void)unused;
    const Period *a = left, *b = right;
    if (a->thread != b->thread) return ORDER(a->thread, b->thread);
    if (a->start != b->start) return ORDER(a->start, b->start);
    return a->length != b->length ? ORDER(b->length, a->length) : ORDER(a->region, b->region);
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
    const Profile *profile = u->profile;
    stack_frames(selection, stack, NONE, &u->frames);
    if (selection->hidden[profile->frames.at[u->frames.at[0]].function]) u->frames.count = 0;
    if (is_above(profile, outer->stack, stack)) return outer->frame_count;
    bool adds_frame = u->frames.count && profile->stacks.at[stack].entered != ENTERED_CONTINUING &&
                      !selection->hidden[stack_function(profile, stack)];
    return u->frames.count - adds_frame;
}

/* One that `may_join` extends the same function's slice that ends here, if any. Says if it did. */
static bool add_slice(Unfolder *u, Slice slice, bool may_join) {
    Slice *latest = slice.depth < u->latest.count ? &u->slices.at[u->latest.at[slice.depth]] : NULL;
    if (may_join && latest && latest->function == slice.function &&
        latest->start + latest->length == slice.start) {
        latest->length += slice.length;
        return true;
    }
    u->latest.count = u->depth_of[slice.function] = slice.depth;
    array_push(&u->latest, (Id)u->slices.count);
    array_push(&u->slices, slice);
    return false;
}

/* What starts now, inside the innermost enclosing one, before it has added any frame. */
static Enclosing inner_until(const Unfolder *u, uint64_t end) {
    const Enclosing *outer = &array_last(&u->open);
    return (Enclosing){outer->running, outer->stack, outer->frame_count,
                       end < outer->end ? end : outer->end, .depth = outer->depth};
}

/* A joined span shares the calls of the one before it, as far as their frames agree. */
static void add_frames(Unfolder *u, Enclosing *inner, bool joined) {
    const Enclosing *outer = &array_last(&u->open);
    if (!u->selection->counted[inner->running]) return;
    Slice slice = {u->thread, .depth = outer->depth, .start = u->now, inner->end - u->now};
    for (size_t i = find_frames(u, inner->running, outer); i < u->frames.count;
         i++, slice.depth++) {
        const Frame *frame = &u->profile->frames.at[u->frames.at[i]];
        slice.function = frame->function;
        slice.inlined = frame->depth > 0;
        joined = add_slice(u, slice, joined);
    }
    inner->stack = inner->running;
    inner->frame_count = u->frames.count;
    inner->depth = slice.depth;
}

/* Legs */

static void index_region_stacks(Unfolder *u) {
    const Stack *stacks = u->profile->stacks.at;
    for (Id id = 0; u->periods.count && id < u->profile->stacks.count; id++) {
        if (u->profile->codes.at[stacks[id].code].kind != FUNCTION_REGION) continue;
        Id in = stacks[id].parent;
        if (stacks[in].entered == ENTERED_CONTINUING) in = stacks[in].parent;
        map_intern(&u->region_stacks, key_pair(in, stacks[id].code), id);
        map_intern(&u->region_stacks, key_pair(NONE, stacks[id].code), id);
    }
}

static bool is_drawn_now(const Unfolder *u, Id function) {
    Id depth = u->depth_of[function];
    return depth < array_last(&u->open).depth &&
           u->slices.at[u->latest.at[depth]].function == function;
}

static bool is_in_region(const Profile *profile, Id stack, const Region *region) {
    while (stack != NONE && profile->stacks.at[stack].code != region->code)
        stack = profile->stacks.at[stack].parent;
    return stack != NONE;
}

/* Whether a span goes inside a leg. If not, the region is among its frames, or goes inside it. */
static bool holds(const Unfolder *u, const Enclosing *leg, const Span *span) {
    if (span->start + span->length > leg->end) return false;
    bool is_below = is_above(u->profile, leg->running, span->stack);
    return leg->has_own_stack ? is_below
                              : !is_below && is_in_region(u->profile, span->stack, leg->region);
}

/* `next` is a span that starts now, or NULL. */
static void start_leg(Unfolder *u, const Period *period, const Span *next) {
    Id code = u->profile->regions.at[period->region].code;
    Id function = u->profile->codes.at[code].function;
    Enclosing leg = inner_until(u, period->start + period->length);
    if (leg.running == NONE || u->selection->hidden[function] || is_drawn_now(u, function)) return;
    if (map_find(&u->region_stacks, key_pair(NONE, code)) == NONE) return; /* never collected */
    Id stack = map_find(&u->region_stacks, key_pair(leg.running, code));
    leg.region = &u->profile->regions.at[period->region];
    leg.has_own_stack = stack != NONE;
    if (leg.has_own_stack) leg.running = stack;
    if (!u->selection->counted[leg.running] || (next && !holds(u, &leg, next))) return;
    bool goes_on = period->start < u->now;
    if (leg.has_own_stack)
        add_frames(u, &leg, goes_on);
    else
        add_slice(u, (Slice){u->thread, function, leg.depth++, false, u->now, leg.end - u->now},
                  goes_on);
    array_push(&u->open, leg);
}

static void start_legs(Unfolder *u, const Span *next) {
    array_each(period, &u->under_way) start_leg(u, period, next);
}

static void cut_leg(Unfolder *u) {
    uint32_t end_depth = u->open.at[--u->open.count].depth;
    for (uint32_t depth = array_last(&u->open).depth; depth < end_depth; depth++) {
        Slice *slice = &u->slices.at[u->latest.at[depth]];
        slice->length = u->now - slice->start;
    }
}

/* The sweep */

static const Period *next_period(const Unfolder *u) {
    const Period *next = u->begun < u->periods.count ? &u->periods.at[u->begun] : NULL;
    return next && next->thread == u->thread ? next : NULL;
}

/* A region that is nested in itself is one frame. */
static void begin_period(Unfolder *u, const Period *period) {
    array_each(outer, &u->under_way) {
        if (outer->region == period->region &&
            outer->start + outer->length >= period->start + period->length)
            return;
    }
    array_push(&u->under_way, *period);
}

static void arrive_at(Unfolder *u, uint64_t now) {
    u->now = now;
    while (u->open.count > 1 && array_last(&u->open).end <= now) u->open.count--;
    for (; next_period(u) && next_period(u)->start <= now; u->begun++)
        begin_period(u, next_period(u));
    size_t kept = 0;
    array_each(period, &u->under_way) {
        if (period->start + period->length > now) u->under_way.at[kept++] = *period;
    }
    u->under_way.count = kept;
}

static void sweep_to(Unfolder *u, uint64_t goal) {
    while (u->now < goal) {
        start_legs(u, NULL);
        uint64_t stop = inner_until(u, goal).end;
        arrive_at(u, next_period(u) && next_period(u)->start < stop ? next_period(u)->start : stop);
    }
}

static void unfold(Unfolder *u, const Span *span) {
    sweep_to(u, span->start);
    while (array_last(&u->open).region && !holds(u, &array_last(&u->open), span)) cut_leg(u);
    start_legs(u, span);
    Enclosing inner = inner_until(u, span->start + span->length);
    inner.running = span->stack;
    add_frames(u, &inner, span->joined);
    array_push(&u->open, inner);
}

static void start_thread(Unfolder *u, Id thread) {
    u->thread = thread;
    u->open.count = u->under_way.count = u->latest.count = 0;
    array_push(&u->open, (Enclosing){NONE, NONE, .end = UINT64_MAX});
    while (u->begun < u->periods.count && u->periods.at[u->begun].thread < thread) u->begun++;
    arrive_at(u, 0);
}

Slices timeline_slices(const Report *report) {
    const Timeline *timeline = &report->profile->timeline;
    Span *spans = timeline->spans.at;
    Ids order = {0};
    for (Id i = 0; i < timeline->spans.count; i++)
        if (spans[i].start + spans[i].length > spans[i].start &&
            thread_is_shown(report, spans[i].thread))
            array_push(&order, i);
    array_sort(&order, outer_first, spans);

    Unfolder u = {.selection = report->selection, .profile = report->profile};
    array_each(period, &timeline->periods) array_push(&u.periods, *period);
    array_sort(&u.periods, period_order, NULL);
    u.depth_of = allocate_ids(u.profile->functions.count);
    index_region_stacks(&u);
    for (size_t i = 0; i < order.count; i++) {
        const Span *span = &spans[order.at[i]];
        if (i == 0 || span->thread != u.thread) start_thread(&u, span->thread);
        unfold(&u, span);
        if (i + 1 == order.count || spans[order.at[i + 1]].thread != u.thread)
            sweep_to(&u, UINT64_MAX);
    }
    free_each(order.at, u.open.at, u.latest.at, u.depth_of, u.frames.at, u.periods.at,
              u.under_way.at);
    map_free(&u.region_stacks);
    return u.slices;
}

bool thread_is_shown(const Report *report, Id thread) {
    uint64_t wanted = report->selection->thread;
    return !wanted || report->profile->threads.at[thread].number == wanted;
}

char *thread_title(const Profile *profile, Id thread) {
    Id root = profile->codes.at[profile->threads.at[thread].code].function;
    const char *bracketed = profile->functions.at[root].name;
    return format_string("%.*s", (int)strlen(bracketed) - 2, bracketed + 1);
}

char *timeline_note(const Profile *profile, uint64_t resolution) {
    bool timed = timeline_is_timed(profile);
    const char *clock = timed ? "The clock is wall time."
                              : "Each thread's clock counts its instructions, from its creator's "
                                "reading.";
    char *merged = timeline_resolution_note(profile, resolution);
    char *note = format_string("%s%s%s%s%s", clock, *merged ? " " : "", merged,
                               profile->sampled ? " " : "", timeline_notice(profile));
    free(merged);
    return note;
}

char *timeline_resolution_note(const Profile *profile, uint64_t resolution) {
    bool timed = timeline_is_timed(profile);
    if (resolution <= 1) return copy_string("");
    return format_string("Calls shorter than %s%s are merged into their callers.",
                         timed ? duration(resolution).text : grouped(resolution).text,
                         timed ? "" : " instructions");
}

const char *timeline_notice(const Profile *profile) {
    if (!profile->sampled) return "";
    return "Sampling sees no regions or marks, and cannot part successive calls of a function: one "
           "box may be many calls. To see each, count instead: flamegrind --timeline=yes PROGRAM.";
}
