/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Says which misses a processor would have foreseen, and so fetched ahead of. It changes no cache:
 * a foreseen miss is still a miss, only a cheap one. */
#ifndef FLAMEGRIND_PREFETCHER_H
#define FLAMEGRIND_PREFETCHER_H

#include "base/host.h"

/* To be told of each first-level miss. One is foreseen if it is next to the last miss in its page,
 * or if its instruction has taken the same short step twice. */
bool prefetcher_foresees(Address instruction, Address address);

#endif
