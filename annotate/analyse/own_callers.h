/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The nearest lines of your code from which a function is reached, however many frames lie between.
 */
#ifndef FLAMEGRIND_ANALYSE_OWN_CALLERS_H
#define FLAMEGRIND_ANALYSE_OWN_CALLERS_H

#include "analyse/selection.h"

typedef struct {
    Id line, function; /* both NONE where no frame of yours is on the stack */
    Cost cost;         /* the function's inclusive cost from there */
    uint64_t calls;    /* of the function, not of what the line itself calls */
} OwnCaller;

typedef ARRAY(OwnCaller) OwnCallers;

/* By falling cost. */
OwnCallers own_callers(const Selection *selection, Id function);

#endif
