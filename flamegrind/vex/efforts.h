/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads from a superblock what the simulation needs: each instruction's price, and the statements
 * at which it touches memory or branches. The rules are Callgrind's: an instruction that reads and
 * then writes one place makes one write, and each way out of a superblock is a conditional branch.
 */
#ifndef FLAMEGRIND_EFFORTS_H
#define FLAMEGRIND_EFFORTS_H

#include "sim/model.h"
#include "vex/survey.h"

typedef enum DeedKind { DEED_ACCESS, DEED_BRANCH } DeedKind;

/* Something that generated code must report, just before its statement. */
typedef struct Deed {
    Int statement;
    DeedKind kind;
    Access access;
    unsigned size;
    IRExpr *address;
    IRExpr *guard;   /* of an access, or NULL for always; of a branch, its condition */
    bool is_priced;  /* it happens whenever its instruction runs, whose price has it */
    bool is_in_bulk; /* its instruction is a repeated copy or fill */
} Deed;

typedef LIST(Deed) Deeds;

/* Sets the price of each of the survey's steps, and replaces the list. */
void find_efforts(const IRSB *superblock, Survey *survey, Deeds *deeds);

/* Whether it ends with a computed jump or call. Returns are taken to be predicted. */
bool ends_with_computed_branch(const IRSB *superblock);

#endif
