/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which clones of a function a compiler makes changes from build to build. */
#ifndef FLAMEGRIND_COMPARE_CLONES_H
#define FLAMEGRIND_COMPARE_CLONES_H

#include "model/model.h"

/* Makes `f`, `f.constprop.0` and `f.isra.0` one function, named `f`. Nothing refers to the others
 * afterwards, and they become stubs, which no view names. */
void merge_clones(Profile *profile);

#endif
