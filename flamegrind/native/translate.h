/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes the fragment for an address. native.h shows what one looks like. */
#ifndef FLAMEGRIND_TRANSLATE_H
#define FLAMEGRIND_TRANSLATE_H

#include "native/exit.h"
#include "native/fragment.h"

/* Finds or makes the fragment for where the running thread is, and completes `link`, which may be
 * NULL. This may empty the cache. */
const Fragment *fragment_for(Address address, Exit *link);

/* Code is first laid out in the order in which it first ran, hot and cold mixed. Made again, it has
 * only what still runs, in the program's own order. So once enough of the time slice has been
 * used to pay for that, this may empty the cache. */
void lay_out_if_due(uint64_t work);

#endif
