/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which clones of a function a compiler makes changes from build to build. */
#ifndef FLAMEGRIND_COMPARE_CLONES_H
#define FLAMEGRIND_COMPARE_CLONES_H

#include "model/profile.h"

/* A copy in which `f`, `f.constprop.0` and `f.isra.0` are one function, named `f`. It shares all
 * but its functions, code and frames with the original, which must outlive it. */
Profile with_clones_merged(const Profile *profile);
void merged_profile_free(Profile *merged);

#endif
