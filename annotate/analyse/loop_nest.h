/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The loops of one machine function. A loop is a cycle of the executed control flow, and its head
 * is where most runs enter it, a coroutine's resumptions apart. The cycles that remain without the
 * edges to the head are nested. */
#ifndef FLAMEGRIND_ANALYSE_LOOP_NEST_H
#define FLAMEGRIND_ANALYSE_LOOP_NEST_H

#include "analyse/control_flow.h"
#include "analyse/loops.h"

/* Adds the loops to `loops`, parents first, with no costs. Gives each instruction's innermost loop
 * or NONE, to be freed. */
Id *nest_loops(const Selection *selection, const ControlFlow *graph, bool unoptimised,
               Loops *loops);

#endif
