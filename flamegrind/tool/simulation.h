/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The simulation's options, and what is said of it at the end of a run. */
#ifndef FLAMEGRIND_TOOL_SIMULATION_H
#define FLAMEGRIND_TOOL_SIMULATION_H

#include "write/profile.h"

/* --I1, --D1 and --LL. False for any other option. */
bool simulation_parse_geometry(const char *argument);

/* "I1 cache: 32768 B, 64 B, 8-way associative" and so on, then NULL. */
const char *const *simulation_descriptions(void);

/* The same as options: "--I1=32768,8,64 --D1=... --LL=...". */
const char *simulation_geometry(void);

/* Callgrind's closing lines, from "Events" and "Collected" on, with the dialect's events. */
void say_callgrind_totals(const Cost *total, Dialect dialect);

#endif
