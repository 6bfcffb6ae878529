/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What generated code calls when its fast path does not apply. By then it has acted as if it did,
 * so each helper first undoes that. `guest` is the guest state, with the Registers right after it.
 */
#ifndef FLAMEGRIND_HELPERS_H
#define FLAMEGRIND_HELPERS_H

#include "tool/core.h"
#include "track/thread.h"

/* After this many jumps out of its function, a computed jump is worth a look in the edge cache. */
enum { JUMPS_OUT_OFTEN = 32 };

/* The Registers lie right after it. */
typedef VexGuestArchState Guest;

/* The slot's page is not made yet. */
void helper_count(uint64_t slot);

/* A frame was pushed for each of these. */
void helper_direct_call(uint64_t link_slot);
void helper_local_call(Site *site);
void helper_computed_call(Site *site, Address target);

/* `before` is the context that generated code replaced. */
void helper_direct_jump(uint64_t link_slot, Context *before);
void helper_cached_jump(Site *site, Address target, Context *before);
void helper_return(Address target, Context *before);

/* Generated code did nothing for these. */
void helper_jump(Site *site, Address target);
void helper_redirected(Address target);
void helper_loaded_sp(Address before, Address after);

#endif
