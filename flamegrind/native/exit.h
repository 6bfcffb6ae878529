/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The ways from generated code to C. Each is a stub that names an Exit and jumps to a gate. */
#ifndef FLAMEGRIND_EXIT_H
#define FLAMEGRIND_EXIT_H

#include "engine/plan.h"
#include "native/machine.h"

typedef enum ExitKind {
    /* The program goes on at `target`. */
    EXIT_LINK,      /* `code` is the jump that came here, to be aimed at the target's fragment */
    EXIT_BACK_LINK, /* the same, but the stub stays, for when the jump is unlinked again */
    EXIT_STALE,     /* the target's fragment is out of date */
    EXIT_ODD_FLAGS, /* see vex_keeps_flags */
    EXIT_FOR_VEX,   /* VEX runs the instruction there */
    /* The program goes on at the address in SCRATCH, which the table of targets lacks. */
    EXIT_UNKNOWN_TARGET,
    /* These are TransferExits. Their instruction has run, but the tracker has not followed. */
    EXIT_TRANSFER,
    EXIT_SYSCALL,
    EXIT_REQUEST,
    /* Generated code goes on at `code`, with every register as it left it. */
    EXIT_CALL,  /* also a TransferExit; SCRATCH becomes the new frame unless it is the target */
    EXIT_LEAF,  /* `slot` has no leaf */
    EXIT_SLICE, /* the time slice is over; `link` closes the loop */
    EXIT_LOADED_SP,
    EXIT_HEAP_LOG, /* it is full */
    /* Not from a stub: see trap.h. */
    EXIT_TRAP,
} ExitKind;

typedef struct Exit {
    uint8_t kind;
    bool is_call, falls; /* of a link; one that falls leads to the next instruction */
    Near code;
    union {
        Address target; /* in a transfer, 0 if it is in SCRATCH */
        uint32_t slot;
        struct Exit *link;
    };
} Exit;

typedef struct TransferExit {
    Exit exit;
    Site *site;
    union {
        Address return_address;
        Block *block; /* that makes a request */
    };
    uint8_t transfer; /* a TransferKind */
    bool checks_tripwire;
    bool has_edge_key; /* CONTEXT has the site's key added to it */
} TransferExit;

/* The caller fills in all but the kind. A TransferExit is made as its first member. */
Exit *exit_new(ExitKind kind, Aside aside);
/* Nothing jumps to this EXIT_LINK any more. */
void exit_release(Exit *exit);
/* Puts a stub in the middle of other code, for an exit that lies outside the cache. */
void put_exit(Code *code, const Exit *exit, Aside aside);
const uint8_t *exit_stub(const Exit *exit);
/* The reverse, for the target of a link. NULL if that is a fragment's hot code. */
Exit *exit_at_stub(const uint8_t *code);

#endif
