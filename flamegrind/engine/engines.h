/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The two ways of running the program. Both write the same profile. */
#ifndef FLAMEGRIND_ENGINES_H
#define FLAMEGRIND_ENGINES_H

typedef enum Engine { ENGINE_VEX, ENGINE_NATIVE } Engine;

extern const char *const engine_names[];
/* VEX, until the other takes over. */
extern Engine running_engine;

#endif
