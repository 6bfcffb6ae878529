/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A listing of machine code, as --disasm and the browser show it. */
#ifndef FLAMEGRIND_REPORT_MACHINE_ROWS_H
#define FLAMEGRIND_REPORT_MACHINE_ROWS_H

#include "analyse/disassembly.h"
#include "report/report.h"

typedef enum {
    MACHINE_INSTRUCTION,
    MACHINE_SOURCE,  /* names the line of the instructions that follow */
    MACHINE_SKIPPED, /* stands for instructions that cost too little */
    MACHINE_GAP,     /* the addresses jump */
} MachineRowKind;

typedef struct {
    MachineRowKind kind;
    const MachineLine *instruction; /* in the listing; for other kinds, the next one */
    Id frame; /* its source: the innermost frame of your code, if any; NONE if it never ran */
    Id inlined_from; /* the function that it comes from, if that is not the frame's; or NONE */
    size_t skipped;
} MachineRow;

typedef ARRAY(MachineRow) MachineRows;

/* `whole` says that the listing's function was asked for, and not only something that it inlines.
 */
MachineRows machine_rows(const Report *report, const Listing *listing, bool whole);

/* objdump's text, with short names, and with a callee that it cannot name. The caller frees it. */
char *instruction_text(const Report *report, const MachineLine *instruction);

#endif
