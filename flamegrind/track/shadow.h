/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows a thread's calls, jumps and returns, and keeps its context and shadow stack true.
 * Generated code does the common cases itself, to the same effect; everything else comes here.
 *
 * A call pushes a frame with the caller's context, and a return that matches the top frame's
 * address and stack pointer pops it. A jump to another function changes the context and leaves the
 * frames alone, so one return undoes a whole chain of tail calls:
 *
 *                       context          frames (caller, stack pointer)
 *     main calls a      main > a         (main, 900)
 *     a jumps to b      main > a > b     (main, 900)
 *     b calls c         main > a > b > c (main, 900) (main > a > b, 500)
 *     c throws to main  main
 *
 * Anything else, such as that throw, is a landing: landing.h finds the stack and the frame from the
 * stack pointer, and the frames above are dropped. A load of the stack pointer comes before the
 * jump that shows what it meant, so in between the stack is "unsettled", and its top is the
 * tripwire. docs/internals.md follows a longjmp step by step. */
#ifndef FLAMEGRIND_SHADOW_H
#define FLAMEGRIND_SHADOW_H

#include "track/thread.h"

/* Where control is, or arrives. */
typedef struct Place {
    Function *function;
    Address ip, sp; /* the stack pointer is the one that the instruction at `ip` sees */
    bool is_entry;  /* `ip` is the function's first instruction */
} Place;

/* A call or jump whose site names its target is counted by its block. Those that are `computed`
 * are counted here, and their edge is cached for generated code. */
void shadow_call(Thread *thread, Site *site, Place to, Address return_address, bool computed);
void shadow_jump(Thread *thread, Site *site, Place to, bool computed);
void shadow_return(Thread *thread, Place to);

/* The stack pointer went from about `before` to `after` by a load, not by arithmetic. The next
 * call, return or computed jump must come here, and shows which stack the thread is on. */
void shadow_load_sp(Thread *thread, Address before, Address after);

/* The thread is first seen running. With `unwind`, it may be deep inside calls already. */
void shadow_start(Thread *thread, Place at, bool unwind);
/* A signal interrupted the thread at `site` and `from`, and its handler starts at `to`. */
void shadow_signal(Thread *thread, Site *site, Place from, Place to);
/* The latest handler returned, perhaps having changed where the thread goes on. */
void shadow_signal_return(Thread *thread, Place to);
/* Something other than an instruction moved the thread. */
void shadow_moved(Thread *thread, Place to);

/* Between these two the thread's stack is suspended, and its registers mean nothing. */
void shadow_suspend(Thread *thread);
void shadow_resume(Thread *thread, Stack *stack);

/* An unsettled stack's `top` register is the middle one of these: no return matches it, and a push
 * reaches the limit. */
extern Frame tripwire[3];

/* The target under which a computed jump is cached: one for all that stay in the function. */
Address jump_key(const Function *from, Address target);

/* The innermost frame, also while the stack is unsettled. */
Frame *shadow_top(const Thread *thread);
/* Makes the returns into a function that `is_gone` come here. */
void shadow_distrust(bool (*is_gone)(const Function *));

/* Gives every live frame, and the tripwire, the default_resume. */
void shadow_forget_resumes(void);

/* Told when a function with triggers may have been entered or left, with the context before. */
extern void (*shadow_watcher)(Thread *thread, const Context *before);

#endif
