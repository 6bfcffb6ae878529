/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Code with which a thread waits for another without blocking. */
#ifndef FLAMEGRIND_SPIN_H
#define FLAMEGRIND_SPIN_H

#include "base/cursor.h"

/* The instruction that tells the processor of a spin. */
bool cpu_is_pause(Cursor code);

/* Whether these bytes, a whole loop with its closing jump, only look at memory again and again, so
 * that nothing but another thread or a signal can end them. */
bool cpu_only_polls(Cursor loop);

#endif
