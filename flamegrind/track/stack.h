/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shadow stacks. Each machine stack (a thread's, a coroutine's, a signal handler's) has one, and
 * those that are not running can be found again by address. */
#ifndef FLAMEGRIND_STACK_H
#define FLAMEGRIND_STACK_H

#include "track/graft.h"

/* A call that has not returned. Generated code pushes and pops these. */
typedef struct Frame {
    Context *caller;
    Address sp;             /* at the callee's entry: see cpu/calls.h */
    Address return_address; /* perhaps with the marks below */
    uint64_t clock;         /* when the callee's current span began; kept only for the timeline */
    const void *resume;     /* where the native engine goes on after this call returns */
} Frame;

/* The `resume` of the frames that are not pushed by generated code. */
extern const void *default_resume;

/* Spoils the inline comparison, so that this frame's return goes through the helper. */
#define FRAME_WATCHED ((Address)1 << 63)
/* The same, for a call whose result heap.h waits for. */
#define FRAME_ALLOCATES ((Address)1 << 62)

static inline Address frame_return_address(const Frame *frame) {
    return frame->return_address & ~(FRAME_WATCHED | FRAME_ALLOCATES);
}

typedef struct Stack {
    Frame *frames; /* the first is no call: its `sp` is `base` */
    size_t capacity;
    Address base; /* nothing on this stack lies higher */
    Tree *tree;   /* where its contexts are */

    /* Valid while it is not running; `top` and `sp` also while it is unsettled. */
    Frame *top;
    Context *context;
    Address sp, ip;

    bool is_running;
    bool is_unsettled; /* the stack pointer was loaded, and may now be on another stack */
    bool is_home;      /* a live thread started on it */
    bool is_finished;  /* its first function returned */
    struct Stack *interrupted, *handler; /* by and for a signal */

    struct Stack *newer, *older; /* among the suspended */
    uint64_t suspended_at;
    struct Stack *lower, *higher; /* in the index by base */
} Stack;

/* A running stack with no calls. It replaces a suspended one that had the same base. */
Stack *stack_new(Tree *tree, Address base);
/* Also discards the handlers that interrupted it. */
void stack_discard(Stack *stack);

void stack_suspend(Stack *stack);
void stack_resume(Stack *stack);

/* The suspended stacks, latest first, through `older`. */
Stack *stacks_latest(void);
/* The stack with the least base at or above `address`, and the one after it. */
Stack *stacks_from(Address address);
Stack *stacks_after(const Stack *stack);

/* Makes room above `top`, and returns where that frame is now. */
Frame *stack_make_room(Stack *stack, Frame *top);
/* The innermost frame, from `top` down, that is still there when the stack pointer is `sp`. */
Frame *stack_frame_at(const Stack *stack, Frame *top, Address sp);
/* Whether the program's memory, `shift` bytes away, still has the return addresses from `top` down.
 */
bool stack_is_intact(const Stack *stack, const Frame *top, Address shift);
/* The program moved a suspended stack. */
void stack_shift(Stack *stack, Address shift);
/* Moves a stack's contexts to another tree. Its `top` and `context` must be valid. */
void stack_graft(Stack *stack, Graft *graft);

#endif
