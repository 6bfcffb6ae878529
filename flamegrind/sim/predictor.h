/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Guesses where branches go. A branch's outcome is 1 or 0 for a conditional one, and the target for
 * a computed one; both kinds share one history, so each helps to predict the other.
 *
 * A branch that has long had one outcome is *steady*, and stays out of the history. Generated code
 * compares the outcome with `steady`, and asks for no prediction if they are equal. A branch that
 * was never taken starts that way.
 *
 * Any other is looked up by its address and the last 7, 22 and 64 unsteady branches, in a table for
 * each length. The longest history whose entry has proved right decides; with none, the branch's
 * usual outcome does. A wrong guess makes an entry for the shortest history that has none. So in
 *
 *     for (i = 0; ; i++) if (i % 4 < 2) ...
 *
 * the `if` is wrong half the time at first, gains four entries for the four histories, and is then
 * always right. On random data no entry stays right, and half the guesses stay wrong. */
#ifndef FLAMEGRIND_PREDICTOR_H
#define FLAMEGRIND_PREDICTOR_H

#include "base/host.h"

/* Where generated code finds the steady outcome of the branch at this address. */
const uint64_t *predictor_steady(Address branch);

/* Learns an outcome that is not the steady one. Returns whether it was guessed wrong. */
bool predictor_misses(Address branch, uint64_t outcome);

void predictor_start(void);

#endif
