/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decides what to count for a run of instructions, and how to follow control out of it. An engine
 * states the facts, gets a plan, and emits code for it; it decides nothing itself. So two engines
 * that state the same facts write the same profile.
 *
 *     facts                              plan
 *     f+0   push %rbx                    block of 3: count slot 0
 *     f+1   mov  %rdi,%rbx
 *     f+4   call g      FLOW_CALL        exit: LINKED_CALL, site f+4, link slot 1, returns to f+9
 *
 * Planning makes the blocks, sites and slots that it names, so plan only code that is about to
 * run. Planning the same run again makes nothing new. */
#ifndef FLAMEGRIND_PLAN_H
#define FLAMEGRIND_PLAN_H

#include "track/allocators.h"
#include "track/locate.h"

/* How a run's last instruction passes control on. */
typedef enum Flow {
    FLOW_ON,     /* to the next instruction: the run was cut short */
    FLOW_SYSTEM, /* the same, after a system call or the like, which ends every run that has it */
    FLOW_JUMP,
    FLOW_BRANCH, /* to `target` or to the next instruction */
    FLOW_REPEAT, /* to itself or to the next instruction; the run's last block counts every turn */
    FLOW_CALL,
    FLOW_RETURN,
    FLOW_FAULT, /* the next instruction cannot run, and is not in the run */
} Flow;

typedef struct RunStep {
    Address address;
    bool may_leave; /* by a way of its own, besides the run's flow; it then ends a block */
    PriceId price;  /* if code_is_priced */
} RunStep;

/* Instructions that follow each other in memory, all of it readable. */
typedef struct Run {
    RunStep steps[LONGEST_BLOCK];
    unsigned count; /* at least 1 */
    Address end;    /* after the last instruction */
    Flow flow;
    Address target; /* 0 if it is computed; `end` if the flow names no other place */
    /* One of them is cpu_loads_stack_pointer, and what the stack pointer ends as is not its value
     * at the start after additions, subtractions and masking. */
    bool loads_sp;
} Run;

/* Each is the common case that an engine may do inline, and the function in slow.h for the rest. */
typedef enum TransferKind {
    TRANSFER_NONE, /* control stays in the function and its frame */
    /* Take the context from the site's link slot. If that is 0: slow_linked_jump. */
    TRANSFER_LINKED_JUMP,
    /* Always slow_jump. */
    TRANSFER_SLOW_JUMP,
    /* Nothing, if the target lies within the function's size. Otherwise slow_switch. */
    TRANSFER_SWITCH,
    /* Count the edge cached under jump_key, and take its context. If there is none: slow_jump. */
    TRANSFER_CACHED_JUMP,
    /* Push a frame, and take the context from the site's link slot. If that is 0, or the frame is
     * the limit: slow_linked_call. */
    TRANSFER_LINKED_CALL,
    /* Push a frame, and keep the context. At the limit: slow_local_call. */
    TRANSFER_LOCAL_CALL,
    /* Push a frame, count the edge cached under the target, and take its context. If there is none,
     * or at the limit: slow_cached_call. The target may be a constant. */
    TRANSFER_CACHED_CALL,
    /* Pop the top frame, and take its caller, if it has this address and stack pointer. If not, or
     * if the timeline is on and the frame's span is long: slow_return. */
    TRANSFER_RETURN,
} TransferKind;

typedef struct Transfer {
    TransferKind kind;
    Site *site;             /* NULL for a return */
    Address target;         /* 0 if it is computed */
    Address return_address; /* for a call's frame; perhaps with FRAME_WATCHED */
    /* A computed jump must also take the slow path if `top` is the tripwire. */
    bool checks_tripwire;
    /* A jump that leaves the function ends a span. A long one needs the slow path; for a short one,
     * set the top frame's clock to the thread's, with SPAN_JOINS. */
    bool splits_span;
} Transfer;

typedef struct PlannedStep {
    Function *function;
    /* If a block starts here: make the transfer, count the block's slot, and if the clock is
     * running add CLOCK_STEP for each of its instructions. */
    Block *block;
    Transfer entry;
} PlannedStep;

/* One way out of a run: count `slot` unless it is NO_SLOT, then make the transfer. */
typedef struct Way {
    uint32_t slot;
    Transfer transfer;
} Way;

typedef struct Plan {
    PlannedStep steps[LONGEST_BLOCK];
    Block *last_block;
    /* Unless its action is HEAP_NONE, the run begins with slow_allocator, or the same in the log.
     */
    Allocator allocator;
    /* Before taking a way out, call shadow_load_sp with the stack pointer at the run's start and
     * the one before its closing call or return. That is the one after it, plus `sp_undo`. */
    bool loads_sp;
    int sp_undo;
    Way exit;   /* to the run's target */
    Way fallen; /* with FLOW_BRANCH, to its end */
} Plan;

/* The running thread must be at the run's start, and synchronized. */
void plan_run(const Run *run, Plan *plan);

/* For a step that `may_leave` for `target`: TRANSFER_NONE or TRANSFER_SLOW_JUMP. */
Transfer plan_side_exit(const Run *run, const Plan *plan, unsigned step, Address target);

/* After this many jumps out of its function, a switch is planned as a cached jump. */
enum { JUMPS_OUT_OFTEN = 32 };

#endif
