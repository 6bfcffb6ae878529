/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes the fragment for an address. native.h shows what one looks like. */
#ifndef FLAMEGRIND_TRANSLATE_H
#define FLAMEGRIND_TRANSLATE_H

#include "native/exit.h"
#include "native/fragment.h"

/* Finds or makes the fragment for where the running thread is, and completes `link`, which may be
 * NULL. This may empty the cache. */
const Fragment *fragment_for(Address address, Exit *link);

#endif
