/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the stack and frame that control landed in when it did not simply return: after longjmp,
 * an exception or a switch of coroutines. It changes nothing but the address of a moved stack. */
#ifndef FLAMEGRIND_LANDING_H
#define FLAMEGRIND_LANDING_H

#include "track/shadow.h"

/* A block may push this much before it loads the stack pointer. */
enum { PUSH_SLACK = 256 };

typedef enum Arrival { BY_RETURN, BY_JUMP, BY_CALL } Arrival;

typedef struct Landing {
    Stack *stack;     /* NULL if it is none that is known */
    Frame *top;       /* the innermost frame that is left */
    Context *context; /* that was running there; not always in the function landed in */
} Landing;

/* The running stack's `top`, `context` and `sp` must be valid. With BY_CALL, `at` is the function
 * that is about to call. */
Landing find_landing(const Thread *thread, Place at, Arrival arrival);

/* A frame that was found by unwinding the program's stack. */
typedef struct Caller {
    Function *function;
    int64_t offset; /* within the calling instruction */
    Address sp, return_address;
} Caller;

/* Supplied by the host: the callers of the running thread, which is at `at`, innermost first. They
 * are valid until the next call. */
size_t host_unwind(Place at, const Caller **callers);

#endif
