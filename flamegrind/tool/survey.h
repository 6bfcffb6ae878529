/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads a superblock: its instructions, the blocks they make, and how control leaves it. VEX does
 * not chase branches for this tool, so a superblock is one run of instructions up to a branch. */
#ifndef FLAMEGRIND_SURVEY_H
#define FLAMEGRIND_SURVEY_H

#include "tool/core.h"
#include "track/code.h"

typedef struct Step {
    Address address;
    Function *function;
    Block *block; /* the one that starts here, or NULL */
    bool has_side_exit;
} Step;

typedef enum Ending {
    ENDS_PLAINLY, /* by going on at `next` */
    ENDS_BRANCHING,
    ENDS_CALLING,
    ENDS_JUMPING, /* to a computed address */
    ENDS_RETURNING,
} Ending;

typedef struct Survey {
    Step steps[LONGEST_BLOCK]; /* without a last instruction that cannot run */
    unsigned count;
    Block *last_block;
    Ending ending;
    Address end;  /* after the last instruction */
    Address next; /* 0 if it is computed */
    Int branch;   /* with ENDS_BRANCHING, the statement that is its other way out */
    IRExpr *sp;   /* the stack pointer at the end, or NULL if it is unchanged */
    bool loads_sp;
} Survey;

void survey_superblock(const IRSB *superblock, Survey *survey);

#endif
