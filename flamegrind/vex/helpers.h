/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What VEX's code calls when its fast path does not apply. By then it has acted as if it did, so
 * each helper undoes that before it turns to engine/slow.h. */
#ifndef FLAMEGRIND_HELPERS_H
#define FLAMEGRIND_HELPERS_H

#include "track/thread.h"

/* The slot's leaf is not made yet. */
void helper_count(uint64_t slot);

/* A frame was pushed for each of these. */
void helper_linked_call(uint64_t link_slot);
void helper_local_call(Site *site);
void helper_cached_call(Site *site, Address target);

/* `before` is the context that generated code replaced. */
void helper_linked_jump(uint64_t link_slot, Context *before);
void helper_cached_jump(Site *site, Address target, Context *before);
void helper_return(Address target, Context *before);

/* Generated code did nothing for these. */
void helper_jump(Site *site, Address target);
void helper_switch(Site *site, Address target);
void helper_redirected(Address target);
void helper_loaded_sp(Address before, Address after);
/* `allocator` has an Allocator's bytes. */
void helper_allocator(uint64_t allocator, Address sp, uint64_t block, uint64_t size,
                      uint64_t count);

#endif
