/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The x87 registers and MXCSR. VEX keeps only 64 of each register's 80 bits, and only the rounding
 * modes of the control words. So the exact state lies in the guest state's second shadow, which the
 * core copies for new threads and keeps in signal frames. VEX's own fields mirror it for gdb, and
 * win if something changes them. */
#ifndef FLAMEGRIND_FLOATING_H
#define FLAMEGRIND_FLOATING_H

#include "cpu/guest.h"

/* Loads the processor from the guest state. */
void floating_take(Guest *guest);
/* The reverse. It leaves the processor as C code and VEX expect it. */
void floating_give_back(Guest *guest);
/* As the kernel does for a signal handler. */
void floating_reset(Guest *guest);

#endif
