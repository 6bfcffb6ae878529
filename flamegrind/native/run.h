/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs a thread in the cache, and does in C what generated code leaves to it. */
#ifndef FLAMEGRIND_RUN_H
#define FLAMEGRIND_RUN_H

#include "cpu/guest.h"
#include "native/fragment.h"

/* Starts at `fragment`, and stops at the end of machine.slice, at an instruction that is for VEX,
 * or for a service of the core's. Returns the core's code for that. A fault that reaches the
 * program does not return: the core jumps back to its scheduler. */
UWord run_natively(Guest *guest, const Fragment *fragment);

#endif
