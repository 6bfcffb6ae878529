/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adds counting and call tracking to a superblock. */
#ifndef FLAMEGRIND_INSTRUMENT_H
#define FLAMEGRIND_INSTRUMENT_H

#include "core/valgrind.h"

/* Sets VEX up to make superblocks that can be counted. */
void instrument_start(void);

IRSB *instrument(VgCallbackClosure *closure, IRSB *in);

#endif
