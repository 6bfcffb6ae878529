/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cost of each shown function, inlined ones included. */
#ifndef FLAMEGRIND_ANALYSE_FUNCTIONS_H
#define FLAMEGRIND_ANALYSE_FUNCTIONS_H

#include "analyse/selection.h"

typedef struct {
    Id function;
    Cost self; /* these sum to the selected total */
    Cost own;  /* self, and the library code that it calls; 0 unless it is your code */
    Cost inclusive;
    uint64_t calls; /* real calls: entering an inlined copy is not one */
} FunctionCost;

typedef ARRAY(FunctionCost) FunctionCosts;

/* Every function with a cost, by falling self cost. */
FunctionCosts function_costs(const Selection *selection);

/* The same with no inclusive costs, which is quicker. */
FunctionCosts function_self_costs(const Selection *selection);

/* How often each of the profile's functions was called, also one with no cost. Free it. */
uint64_t *function_calls(const Selection *selection);

#endif
