/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Puts each region below the inlined function that it was opened in. The profile knows only the
 * machine function, but the inlined calls that hold all of a region's code are around it. */
#ifndef FLAMEGRIND_SYMBOLISE_REGIONS_H
#define FLAMEGRIND_SYMBOLISE_REGIONS_H

#include "model/profile.h"

void place_regions(Profile *profile);

#endif
