/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/shadow.h"

#include "cpu/calls.h"
#include "track/enter.h"
#include "track/landing.h"
#include "track/locate.h"
#include "track/region.h"
#include "track/timeline.h"

/* Start-up code may pop this much from a new stack before it pushes. */
enum { BASE_SLACK = 128 };

void (*shadow_watcher)(Thread *thread, const Context *before);

Frame tripwire[3];

Frame *shadow_top(const Thread *thread) {
    return thread->stack->is_unsettled ? thread->stack->top : thread->registers.top;
}

static void set_top(Thread *thread, Frame *top) {
    Stack *stack = thread->stack;
    stack->top = top;
    thread->registers.top = stack->is_unsettled ? &tripwire[1] : top;
    thread->registers.limit =
        stack->is_unsettled ? &tripwire[2] : stack->frames + stack->capacity - 1;
}

static void save_registers(Thread *thread) {
    thread->stack->top = shadow_top(thread);
    thread->stack->context = thread->registers.context;
}

void shadow_suspend(Thread *thread) {
    save_registers(thread);
    stack_suspend(thread->stack);
}

void shadow_resume(Thread *thread, Stack *stack) {
    if (!stack->is_running) stack_resume(stack);
    if (stack->tree != thread->tree) {
        Graft graft = {.into = thread->tree};
        for (Stack *each = stack; each; each = each->interrupted) stack_graft(each, &graft);
        graft_end(&graft);
    }
    thread->stack = stack;
    thread->registers.context = stack->context;
    set_top(thread, stack->top);
}

static void push(Thread *thread, Context *callee, Address sp, Address return_address) {
    Frame *top = thread->registers.top;
    if (top + 1 >= thread->registers.limit) top = stack_make_room(thread->stack, top);
    *++top = (Frame){thread->registers.context, sp, return_address, thread->registers.clock,
                     default_resume};
    set_top(thread, top);
    thread->registers.context = callee;
}

static void pop_to(Thread *thread, Frame *new_top) {
    for (Frame *top = thread->registers.top; top > new_top; top--) {
        if (top->return_address & FRAME_ALLOCATES) heap_abandon(thread, top->sp);
        timeline_end_span(thread, thread->registers.context, top);
        thread->registers.context = top->caller;
    }
    set_top(thread, new_top);
}

static void notice_entry(Thread *thread, const Context *before) {
    const Function *function = thread->registers.context->function;
    if (!function || !(function->triggers & NEEDS_WATCHING)) return;
    shadow_top(thread)->return_address |= FRAME_WATCHED;
    shadow_watcher(thread, before);
}

Address jump_key(const Function *from, Address target) {
    return target - function_start(from) < from->size ? function_start(from) : target;
}

/* Counts nothing. */
static Context *reach(Thread *thread, Site *site, Function *callee, How how) {
    return context_enter(thread->tree, thread->registers.context, site, callee, how);
}

static Context *enter(Thread *thread, Site *site, Place to, How how, bool computed) {
    Context *from = thread->registers.context;
    if (!computed) return context_link(thread->tree, from, site, 1);
    Edge *edge = context_edge(thread->tree, from, site, to.function, how, 1);
    if (site && edge->from == from && !edge->review_at &&
        !(edge->to->function->triggers & NEEDS_WATCHING))
        edge_cache_put(edge, how == HOW_CALL ? to.ip : jump_key(site->function, to.ip));
    return edge->to;
}

static void jump(Thread *thread, Site *site, Place to, bool computed) {
    Context *before = thread->registers.context;
    timeline_split_span(thread);
    thread->registers.context =
        enter(thread, site, to, to.is_entry ? HOW_TAIL : HOW_GOING_ON, computed);
    notice_entry(thread, before);
}

/* Starts a stack whose first function is the one at `at`, entered from `caller`. */
static void start_stack(Thread *thread, Context *caller, Site *site, Place at, How how) {
    shadow_resume(thread, stack_new(thread->tree, at.sp + BASE_SLACK));
    timeline_enter_stack(thread);
    Edge *edge = context_edge(thread->tree, caller, site, at.function, how, at.is_entry);
    /* Only a function that was entered has a return address, though nobody knows it. */
    thread->registers.context = at.is_entry ? caller : edge->to;
    if (at.is_entry) push(thread, edge->to, at.sp, FRAME_WATCHED);
}

static void start_unwound_stack(Thread *thread, Place at) {
    const Caller *callers = NULL;
    size_t count = host_unwind(at, &callers);
    Place outermost = at;
    if (count)
        outermost = (Place){.function = callers[count - 1].function, .sp = callers[count - 1].sp};
    start_stack(thread, tree_root(thread->tree), NULL, outermost, HOW_UNKNOWN);
    while (count--) {
        const Caller *caller = &callers[count];
        Function *callee = count ? caller[-1].function : at.function;
        Site *site = site_at(caller->function, caller->offset);
        push(thread, reach(thread, site, callee, HOW_CALL), caller->sp, caller->return_address);
    }
}

static void leave_stack(Thread *thread) {
    Stack *stack = thread->stack;
    timeline_leave_stack(thread);
    shadow_suspend(thread);
    stack->is_unsettled = false;
    if (stack->is_finished && !stack->is_home) stack_discard(stack);
}

static void switch_stack(Thread *thread, Stack *stack) {
    leave_stack(thread);
    /* It did not come back by sigreturn, so its handlers never will. */
    if (stack->handler && !stack->handler->is_running) stack_discard(stack->handler);
    if (stack->handler) stack->handler = stack->handler->interrupted = NULL;
    stack->is_unsettled = false;
    shadow_resume(thread, stack);
    timeline_enter_stack(thread);
}

static void land_on_new_stack(Thread *thread, Place at, Arrival arrival) {
    leave_stack(thread);
    if (at.is_entry || arrival == BY_CALL)
        start_stack(thread, tree_root(thread->tree), NULL, at, HOW_UNKNOWN);
    else
        start_unwound_stack(thread, at);
}

static void land_in_frame(Thread *thread, Place at, Frame *top) {
    Stack *stack = thread->stack;
    bool left_frames = top != stack->top;
    stack->is_unsettled = false;
    set_top(thread, stack->top);
    pop_to(thread, top);
    Context *context = thread->registers.context;
    if (!context->function) stack->is_finished = true;
    if (!left_frames && (context->function != at.function || at.is_entry)) {
        /* With no site it is not cached: the next jump from there may leave frames. */
        jump(thread, NULL, at, true);
    } else if (context->function != at.function) {
        thread->registers.context = reach(thread, NULL, at.function, HOW_UNKNOWN);
    }
}

static void land(Thread *thread, Place at, Arrival arrival) {
    const Context *before = thread->registers.context;
    Stack *stack = thread->stack;
    save_registers(thread);
    if (!stack->is_unsettled) stack->sp = at.sp < stack->top->sp ? at.sp : stack->top->sp;
    Landing landing = find_landing(thread, at, arrival);
    if (!landing.stack) {
        land_on_new_stack(thread, at, arrival);
    } else {
        if (landing.stack != stack) switch_stack(thread, landing.stack);
        land_in_frame(thread, at, landing.top);
    }
    regions_apply(thread);
    if (shadow_watcher) shadow_watcher(thread, before);
}

void shadow_call(Thread *thread, Site *site, Place to, Address return_address, bool computed) {
    /* A call to a label in the same function pushes a frame, but is no new activation. */
    bool is_local = to.function == site->function && !to.is_entry;
    bool is_counted = thread->stack->is_unsettled && !computed;
    if (thread->stack->is_unsettled) {
        /* The block that counted this call ran in the old context. */
        if (is_counted && !is_local) enter(thread, site, to, HOW_CALL, false);
        Place caller = {.function = site->function, .sp = cpu_caller_sp(to.sp)};
        land(thread, caller, BY_CALL);
    }
    Context *before = thread->registers.context;
    Context *callee = before;
    if (!is_local)
        callee = is_counted ? reach(thread, site, to.function, HOW_CALL)
                            : enter(thread, site, to, HOW_CALL, computed);
    push(thread, callee, to.sp, return_address);
    notice_entry(thread, before);
}

/* Where the stack pointer cannot tell, a jump into the midst of the caller ends the call. */
static bool jump_leaves_frame(const Thread *thread, Place to) {
    const Frame *top = thread->registers.top;
    if (!cpu_call_is_in_doubt(top->sp, to.sp)) return cpu_call_is_left(top->sp, to.sp);
    return !to.is_entry && to.function == top->caller->function &&
           (to.function != thread->registers.context->function ||
            to.ip == frame_return_address(top));
}

void shadow_jump(Thread *thread, Site *site, Place to, bool computed) {
    if (computed && (thread->stack->is_unsettled || jump_leaves_frame(thread, to)))
        land(thread, to, BY_JUMP);
    else
        jump(thread, site, to, computed);
}

void shadow_return(Thread *thread, Place to) {
    Frame *top = thread->registers.top;
    if (top->return_address == to.ip && cpu_caller_sp(top->sp) == to.sp)
        pop_to(thread, top - 1);
    else
        land(thread, to, BY_RETURN);
}

void shadow_load_sp(Thread *thread, Address before, Address after) {
    Stack *stack = thread->stack;
    if (stack->is_unsettled) return;
    Frame *top = thread->registers.top;
    bool is_same_frame =
        after + PUSH_SLACK >= before && after <= top->sp && !cpu_call_is_in_doubt(top->sp, after);
    if (is_same_frame) return;
    stack->is_unsettled = true;
    stack->sp = before;
    set_top(thread, top);
}

void shadow_start(Thread *thread, Place at, bool unwind) {
    at.is_entry = false;
    if (unwind)
        start_unwound_stack(thread, at);
    else
        start_stack(thread, tree_root(thread->tree), NULL, at, HOW_UNKNOWN);
    thread->home = thread->stack;
    thread->home->is_home = true;
    regions_apply(thread);
}

void shadow_signal(Thread *thread, Site *site, Place from, Place to) {
    Stack *interrupted = thread->stack;
    shadow_suspend(thread);
    if (!interrupted->is_unsettled) interrupted->sp = from.sp;
    interrupted->ip = from.ip;
    interrupted->handler = interrupted; /* keeps it from being swept meanwhile */
    to.is_entry = true;
    start_stack(thread, interrupted->context, site, to, HOW_SIGNAL);
    interrupted->handler = thread->stack;
    thread->stack->interrupted = interrupted;
    notice_entry(thread, interrupted->context);
}

void shadow_moved(Thread *thread, Place to) {
    land(thread, to, BY_JUMP);
}

void shadow_signal_return(Thread *thread, Place to) {
    Stack *handler = thread->stack, *stack = handler->interrupted;
    if (stack) {
        timeline_end_stack(thread);
        shadow_resume(thread, stack);
        stack_discard(handler);
        regions_apply(thread);
    }
    bool is_in_place = stack && to.function == thread->registers.context->function;
    if (is_in_place && (stack->is_unsettled || to.sp == stack->sp)) return;

    if (stack && !stack->is_unsettled && cpu_handler_made_call(stack->sp, to.sp, stack->ip)) {
        /* The handler made it look as if the interrupted code had called: Go preempts so. */
        push(thread, enter(thread, NULL, to, HOW_CALL, true), to.sp, stack->ip);
        return;
    }
    shadow_load_sp(thread, stack ? stack->sp : thread->stack->top->sp, to.sp);
    shadow_moved(thread, to);
}

static void mend_stack(const Stack *stack, Frame *top, bool (*is_gone)(const Function *)) {
    for (size_t depth = 0; depth <= (size_t)(top - stack->frames); depth++) {
        Frame *frame = &stack->frames[depth];
        if (!is_gone)
            frame->resume = default_resume;
        else if (frame->caller->function && is_gone(frame->caller->function))
            frame->return_address |= FRAME_WATCHED;
    }
}

/* Watches the returns into what `is_gone`; or with NULL, forgets every `resume`. */
static void mend_frames(bool (*is_gone)(const Function *)) {
    for (Stack *stack = stacks_latest(); stack; stack = stack->older)
        mend_stack(stack, stack->top, is_gone);
    for (size_t i = 0; i < known_threads.count; i++) {
        const Thread *thread = known_threads.items[i];
        if (thread->stack) mend_stack(thread->stack, shadow_top(thread), is_gone);
    }
}

void shadow_distrust(bool (*is_gone)(const Function *)) {
    mend_frames(is_gone);
    edge_cache_clear();
}

void shadow_forget_resumes(void) {
    for (size_t i = 0; i < COUNT_OF(tripwire); i++) tripwire[i].resume = default_resume;
    mend_frames(NULL);
}
