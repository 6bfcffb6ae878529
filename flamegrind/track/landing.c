/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/landing.h"

#include "cpu/calls.h"

enum {
    /* A stack probe may leave the stack pointer this far short of where it is then set. */
    PROBE_SLACK = 4096 + PUSH_SLACK,
    /* With no load of the stack pointer seen, a frame may be this large. */
    LARGEST_FRAME = 64 << 20,
    SMALLEST_STACK = 1024,
    NEIGHBOURS_TRIED = 4,
    RECENT_TRIED = 8,
};

typedef enum Fit {
    FITS_NOT,
    FITS_STACK_POINTER, /* it is about what a call's return would leave */
    FITS_FUNCTION,      /* the frame belongs to the function landed in */
    FITS_RETURN,        /* both stack pointer and address are a call's return */
} Fit;

typedef struct Search {
    Place at;
    Arrival arrival;
    Landing best;
    Fit fit;
} Search;

static Landing landing_on(Stack *stack, Address sp) {
    Frame *top = stack_frame_at(stack, stack->top, sp);
    return (Landing){stack, top, top == stack->top ? stack->context : top[1].caller};
}

static Fit judge(const Search *search, Landing landing) {
    const Place *at = &search->at;
    const Frame *left = landing.top == landing.stack->top ? NULL : landing.top + 1;
    bool is_after_call = left && cpu_caller_sp(left->sp) == at->sp && search->arrival != BY_CALL;
    if (is_after_call && frame_return_address(left) == at->ip) return FITS_RETURN;
    if (landing.context->function == at->function && !at->is_entry) return FITS_FUNCTION;
    if (is_after_call && !at->is_entry) return FITS_STACK_POINTER;
    /* A runtime may unwind to a handler that is a function of its own. A coroutine that starts in a
     * local array looks the same, except that it has room below it. */
    bool has_no_room = left && at->sp - left->sp < SMALLEST_STACK;
    return has_no_room && landing.stack->is_running ? FITS_STACK_POINTER : FITS_NOT;
}

static bool is_preferred(const Search *search, const Stack *stack, Fit fit) {
    if (fit != search->fit || fit == FITS_NOT) return fit > search->fit;
    const Stack *rival = search->best.stack;
    return !rival->is_running && stack->suspended_at > rival->suspended_at;
}

static void consider(Search *search, Stack *stack) {
    Address sp = search->at.sp;
    if (sp > stack->base || sp + PUSH_SLACK < stack->sp) return;
    Landing landing = landing_on(stack, sp);
    Fit fit = judge(search, landing);
    if (!is_preferred(search, stack, fit)) return;
    if (!stack->is_running && !stack_is_intact(stack, landing.top, 0)) return;
    search->best = landing;
    search->fit = fit;
}

static void consider_suspended(Search *search, const Thread *thread) {
    for (Stack *stack = thread->stack->interrupted; stack; stack = stack->interrupted)
        consider(search, stack);
    if (!thread->home->is_running) consider(search, thread->home);
    Stack *stack = stacks_from(search->at.sp);
    for (int i = 0; stack && i < NEIGHBOURS_TRIED; i++, stack = stacks_after(stack))
        if (!stack->is_running) consider(search, stack);
}

/* Go copies a stack that must grow, then resumes the call that suspended it. */
static Landing find_moved(Place at) {
    Stack *stack = stacks_latest();
    for (int i = 0; stack && i < RECENT_TRIED; i++, stack = stack->older) {
        if (stack->is_home || frame_return_address(stack->top) != at.ip) continue;
        Address shift = cpu_entry_sp(at.sp) - stack->top->sp;
        if (!stack_is_intact(stack, stack->top - 1, shift)) continue;
        stack_shift(stack, shift);
        return landing_on(stack, at.sp);
    }
    return (Landing){0};
}

Landing find_landing(const Thread *thread, Place at, Arrival arrival) {
    Stack *current = thread->stack;
    Search search = {.at = at, .arrival = arrival};
    consider(&search, current);
    if (search.fit < FITS_RETURN && stacks_latest()) consider_suspended(&search, thread);
    if (search.fit) return search.best;

    if (!current->is_unsettled) {
        /* A return that is really a jump, or one from frames that were never seen. */
        if (at.sp <= current->base && at.sp + LARGEST_FRAME > current->top->sp)
            return landing_on(current, at.sp);
    } else if (at.sp <= current->top->sp &&
               at.sp + (arrival == BY_CALL ? PROBE_SLACK : PUSH_SLACK) >= current->sp) {
        return landing_on(current, at.sp);
    }
    return arrival == BY_CALL || at.is_entry ? (Landing){0} : find_moved(at);
}
