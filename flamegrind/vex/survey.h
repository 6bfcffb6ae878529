/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads the facts that a plan needs from a superblock. VEX does not chase branches for this tool,
 * so a superblock is one run of instructions up to a branch. */
#ifndef FLAMEGRIND_SURVEY_H
#define FLAMEGRIND_SURVEY_H

#include "core/valgrind.h"
#include "engine/plan.h"

typedef struct Survey {
    Run run;    /* its count is 0 if nothing in the superblock can run */
    Int branch; /* with FLOW_BRANCH, the statement that is the other way out */
    IRExpr *sp; /* the stack pointer at the end, or NULL if it is unchanged */
} Survey;

void survey_superblock(const IRSB *superblock, Survey *survey);

#endif
