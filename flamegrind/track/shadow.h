/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows a thread's calls, jumps and returns, and keeps its context and shadow stack true.
 * Generated code does the common cases itself, to the same effect; everything else comes here. */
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

/* Told when a function with triggers may have been entered or left, with the context before. */
extern void (*shadow_watcher)(Thread *thread, const Context *before);

#endif
