/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The regions that the program named. */
#ifndef FLAMEGRIND_ANALYSE_REGIONS_H
#define FLAMEGRIND_ANALYSE_REGIONS_H

#include "analyse/selection.h"

typedef struct {
    const Region *region; /* the whole run's figures, whatever the filters */
    Cost selected;        /* its inclusive cost in the selected stacks */
} RegionCost;

typedef ARRAY(RegionCost) RegionCosts;

/* By falling selected cost. Those outside the filters are left out. */
RegionCosts region_costs(const Selection *selection);

#endif
