/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/stack.h"

#include "cpu/calls.h"

enum {
    FIRST_CAPACITY = 8,
    SAME_BASE = 64, /* bytes */
    FRAMES_CHECKED = 64,
    FEWEST_TO_SWEEP = 256,
};

const void *default_resume;

static Stack *index_root, *latest;
static size_t suspended_count, sweep_threshold = FEWEST_TO_SWEEP;
static uint64_t suspensions;

/* The index is a treap, ordered by base and then by identity. */

static bool precedes(const Stack *one, const Stack *other) {
    return one->base != other->base ? one->base < other->base : (uintptr_t)one < (uintptr_t)other;
}

static uint64_t priority(const Stack *stack) {
    return hash_mix((uintptr_t)stack, 0);
}

static void index_add(Stack *stack) {
    Stack **link = &index_root;
    while (*link && priority(*link) > priority(stack))
        link = precedes(stack, *link) ? &(*link)->lower : &(*link)->higher;
    Stack **lower = &stack->lower, **higher = &stack->higher;
    for (Stack *rest = *link; rest;) {
        if (precedes(rest, stack)) {
            *lower = rest;
            rest = *(lower = &rest->higher);
        } else {
            *higher = rest;
            rest = *(higher = &rest->lower);
        }
    }
    *lower = *higher = NULL;
    *link = stack;
}

static void index_remove(Stack *stack) {
    Stack **link = &index_root;
    while (*link != stack) link = precedes(stack, *link) ? &(*link)->lower : &(*link)->higher;
    Stack *lower = stack->lower, *higher = stack->higher;
    while (lower && higher) {
        if (priority(lower) > priority(higher)) {
            *link = lower;
            lower = *(link = &lower->higher);
        } else {
            *link = higher;
            higher = *(link = &higher->lower);
        }
    }
    *link = lower ? lower : higher;
}

Stack *stacks_from(Address address) {
    Stack *best = NULL;
    for (Stack *at = index_root; at; at = at->base >= address ? at->lower : at->higher)
        if (at->base >= address) best = at;
    return best;
}

Stack *stacks_after(const Stack *stack) {
    Stack *best = NULL;
    for (Stack *at = index_root; at; at = precedes(stack, at) ? at->lower : at->higher)
        if (precedes(stack, at)) best = at;
    return best;
}

Stack *stacks_latest(void) {
    return latest;
}

void stack_suspend(Stack *stack) {
    stack->is_running = false;
    stack->suspended_at = ++suspensions;
    stack->newer = NULL;
    stack->older = latest;
    if (latest) latest->newer = stack;
    latest = stack;
    suspended_count++;
}

void stack_resume(Stack *stack) {
    stack->is_running = true;
    *(stack->newer ? &stack->newer->older : &latest) = stack->older;
    if (stack->older) stack->older->newer = stack->newer;
    suspended_count--;
}

void stack_discard(Stack *stack) {
    if (stack->interrupted) stack->interrupted->handler = NULL;
    for (Stack *handler; stack; stack = handler) {
        handler = stack->handler;
        if (handler) handler->interrupted = NULL;
        if (handler && handler->is_running) handler = NULL;
        if (!stack->is_running) stack_resume(stack);
        index_remove(stack);
        host_release(stack->frames, stack->capacity * sizeof *stack->frames);
        host_release(stack, sizeof *stack);
    }
}

static bool may_discard(const Stack *stack) {
    return !stack->is_running && !stack->is_home && !stack->handler;
}

/* Nothing says when a coroutine is abandoned, except that its memory gets other uses. */
static void sweep(void) {
    for (Stack *stack = latest, *older; stack; stack = older) {
        older = stack->older;
        if (may_discard(stack) && !stack_is_intact(stack, stack->top, 0)) stack_discard(stack);
    }
    sweep_threshold = 2 * suspended_count + FEWEST_TO_SWEEP;
}

Stack *stack_new(Tree *tree, Address base) {
    Stack *old = stacks_from(base - SAME_BASE);
    if (old && old->base <= base + SAME_BASE && may_discard(old)) stack_discard(old);
    if (suspended_count >= sweep_threshold) sweep();

    Stack *stack = host_allocate(sizeof *stack);
    *stack = (Stack){.capacity = FIRST_CAPACITY, .base = base, .tree = tree, .is_running = true};
    stack->top = stack->frames = host_allocate(FIRST_CAPACITY * sizeof *stack->frames);
    stack->frames[0] = (Frame){.caller = tree_root(tree), .sp = base, .resume = default_resume};
    stack->context = tree_root(tree);
    index_add(stack);
    return stack;
}

Frame *stack_make_room(Stack *stack, Frame *top) {
    /* Code may drop a return address without returning. Later calls at the same place show it. */
    size_t count = 1;
    for (const Frame *frame = stack->frames + 1; frame <= top; frame++) {
        Frame kept = *frame;
        for (; count > CPU_CALLS_AT_ONE_SP &&
               stack->frames[count - CPU_CALLS_AT_ONE_SP].sp == kept.sp;
             count--)
            kept.return_address |= stack->frames[count - 1].return_address & FRAME_WATCHED;
        stack->frames[count++] = kept;
    }
    if (2 * count > stack->capacity)
        stack->frames = list_grow(stack->frames, &stack->capacity, sizeof *stack->frames);
    return stack->frames + count - 1;
}

Frame *stack_frame_at(const Stack *stack, Frame *top, Address sp) {
    while (top > stack->frames && cpu_call_is_left(top->sp, sp)) top--;
    return top;
}

bool stack_is_intact(const Stack *stack, const Frame *top, Address shift) {
    const Frame *last =
        top - stack->frames > FRAMES_CHECKED ? top - FRAMES_CHECKED : stack->frames + 1;
    if (last > top) return true;
    const Frame *inner = cpu_callee_saves_return() && top < stack->top ? top + 1 : top;
    StackMemory memory = cpu_peek_calls(inner->sp + shift, last->sp + shift);
    if (!memory.bytes.at) return false;
    for (const Frame *frame = top; frame >= last; frame--) {
        Address expected = frame_return_address(frame);
        if (!expected || frame->sp < top->sp || frame->sp > last->sp) continue;
        if (!cpu_shows_call(memory, frame->sp + shift, expected)) return false;
    }
    return true;
}

void stack_shift(Stack *stack, Address shift) {
    index_remove(stack);
    for (Frame *frame = stack->frames; frame <= stack->top; frame++) frame->sp += shift;
    stack->base += shift;
    stack->sp += shift;
    index_add(stack);
}

void stack_graft(Stack *stack, Graft *graft) {
    for (Frame *frame = stack->frames; frame <= stack->top; frame++)
        frame->caller = graft_context(graft, frame->caller);
    stack->context = graft_context(graft, stack->context);
    stack->tree = graft->into;
}
