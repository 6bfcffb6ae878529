/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The simulated processor, which all threads share. Its caches follow Callgrind's rules: a miss in
 * I1 or D1 is an access to LL, and nothing else is. */
#ifndef FLAMEGRIND_SIM_MACHINE_H
#define FLAMEGRIND_SIM_MACHINE_H

#include "sim/model.h"

typedef enum Level { LEVEL_I1, LEVEL_D1, LEVEL_LL, LEVELS } Level;

typedef struct Simulation {
    bool has_caches, has_branches, has_cycles; /* the last needs the others */
    Geometry geometries[LEVELS];
    Cache caches[LEVELS], middle;
    MishapPrices prices;
} Simulation;

extern Simulation simulation;

static inline bool is_simulating(void) {
    return simulation.has_caches || simulation.has_branches;
}

/* Once the options are known, and before any code is: turns on the events that they ask for. */
void simulation_start(void);
void simulation_empty_caches(void);

/* The longest access that the caches take. A longer one, such as a save of all registers, is cut.
 */
unsigned simulation_longest_access(void);

/* What an access that missed the first level costs. */
PriceId simulation_miss(Access access, Address instruction, Address address, unsigned size);

#endif
