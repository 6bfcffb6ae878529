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

static Landing landing_in(Stack *stack, Frame *top) {
    return (Landing){stack, top, top == stack->top ? stack->context : top[1].caller};
}

static bool is_in_doubt(const Stack *stack, const Frame *frame, Place at) {
    return frame > stack->frames && cpu_call_is_in_doubt(frame->sp, at.sp);
}

/* Where a call pushes nothing, as on arm64, a leaf and its caller have one stack pointer. With
 * `main` at 900 and a call from it to `f` that has not returned, control that lands with 900:
 *
 *     at the call's return address, or elsewhere in main     has left f
 *     in f                                                   has not
 *     anywhere else      has left f if f had called on, and is otherwise f's tail call */
static Frame *settle_doubt(Stack *stack, Frame *top, Place at, Arrival arrival) {
    Frame *frame;
    for (frame = top; is_in_doubt(stack, frame, at); frame--) {
        Address expected = frame_return_address(frame);
        if (expected ? expected == at.ip : arrival == BY_RETURN) return frame - 1;
    }
    Frame *outer = frame;
    for (frame = top; frame >= outer && !at.is_entry; frame--)
        if (landing_in(stack, frame).context->function == at.function) return frame;
    return top == stack->top ? top : outer;
}

static Landing landing_on(Stack *stack, Place at, Arrival arrival) {
    Frame *top = stack_frame_at(stack, stack->top, at.sp);
    if (is_in_doubt(stack, top, at)) top = settle_doubt(stack, top, at, arrival);
    /* A callee that builds its caller's frame returns with a lower stack pointer. */
    else if (cpu_callee_saves_return() && arrival == BY_RETURN && stack->is_running &&
             !stack->is_unsettled && top == stack->top && frame_return_address(top) == at.ip)
        top--;
    return landing_in(stack, top);
}

static Fit judge(const Search *search, Landing landing) {
    const Place *at = &search->at;
    const Frame *left = landing.top == landing.stack->top ? NULL : landing.top + 1;
    bool is_after_call = left && cpu_caller_sp(left->sp) == at->sp && search->arrival != BY_CALL;
    if (is_after_call && frame_return_address(left) == at->ip) return FITS_RETURN;
    if (landing.context->function == at->function && !at->is_entry) return FITS_FUNCTION;
    bool is_in_leaf = !left && is_in_doubt(landing.stack, landing.top, *at);
    if ((is_after_call || is_in_leaf) && !at->is_entry) return FITS_STACK_POINTER;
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
    Landing landing = landing_on(stack, search->at, search->arrival);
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
static Landing find_moved(Place at, Arrival arrival) {
    Stack *stack = stacks_latest();
    for (int i = 0; stack && i < RECENT_TRIED; i++, stack = stack->older) {
        if (stack->is_home || frame_return_address(stack->top) != at.ip) continue;
        Address shift = cpu_entry_sp(at.sp) - stack->top->sp;
        if (!stack_is_intact(stack, stack->top - 1, shift)) continue;
        stack_shift(stack, shift);
        return landing_on(stack, at, arrival);
    }
    return (Landing){0};
}

/* On arm64 swapcontext resumes inside itself, where it cannot be unwound, and then returns. No
 * stack pointer shows that return, and what it reveals is a caller, not a callee. */
static bool returns_to_unseen_caller(const Stack *stack, Place at, Arrival arrival) {
    return cpu_callee_saves_return() && arrival == BY_RETURN && stack->top == stack->frames &&
           !at.is_entry;
}

Landing find_landing(const Thread *thread, Place at, Arrival arrival) {
    Stack *current = thread->stack;
    Search search = {.at = at, .arrival = arrival};
    consider(&search, current);
    if (search.fit < FITS_RETURN && stacks_latest()) consider_suspended(&search, thread);
    if (search.fit) return search.best;

    if (returns_to_unseen_caller(current, at, arrival)) {
        current->is_finished = true;
        return (Landing){0};
    }
    if (!current->is_unsettled) {
        /* A return that is really a jump, or one from frames that were never seen. */
        if (at.sp <= current->base && at.sp + LARGEST_FRAME > current->top->sp)
            return landing_on(current, at, arrival);
    } else if (at.sp <= current->top->sp &&
               at.sp + (arrival == BY_CALL ? PROBE_SLACK : PUSH_SLACK) >= current->sp) {
        return landing_on(current, at, arrival);
    }
    return arrival == BY_CALL || at.is_entry ? (Landing){0} : find_moved(at, arrival);
}
