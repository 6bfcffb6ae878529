/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Faults in generated code. The core's handler expects VEX's code, and a guest state that is up to
 * date. So ours goes before it, on a stack of its own. It makes the fragment leave by EXIT_TRAP,
 * and the engine then calls the core's handler with the program's exact state. */
#ifndef FLAMEGRIND_TRAP_H
#define FLAMEGRIND_TRAP_H

#include "core/valgrind.h"

/* Gives the calling thread its stack for signals. False if there is no room for one. */
bool trap_prepare_thread(void);
/* Puts our handler first, unless it is already. */
void trap_arm(void);
/* The core checks that its own handler is in place when the program sets one. */
void trap_notice_sigaction(Int signal);

/* Returns only if the core just grew the stack, and then says where to try again. */
const uint8_t *trap_hand_to_core(void);

#endif
