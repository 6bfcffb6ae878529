/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Fragments: the generated code for the block at one address. They are found by that address, and
 * discarded by the pages of the program that they were made from.
 *
 * Other code jumps straight into a fragment, or falls into it. So when one is discarded, its first
 * instruction becomes a jump to the address's "door", which leads to C until there is new code, and
 * then to that. However often an address is rewritten, its code is at most two jumps away. */
#ifndef FLAMEGRIND_FRAGMENT_H
#define FLAMEGRIND_FRAGMENT_H

#include "native/cache.h"
#include "track/code.h"

typedef struct Fragment {
    Address address;
    Near code; /* at least JUMP_SIZE bytes; 0 if it has none */
    Near door; /* a jump's end; 0 if it was never discarded */
    Near next; /* with the same hash */
    bool is_for_vex;
    bool has_call_entry; /* just before its code: see returns.h */
    /* How control has reached it: from the instruction before, and in any second way. These last
     * until it is discarded, and guide the layout. */
    bool is_fallen_into, is_joined;
} Fragment;

/* NULL if it has no code. */
Fragment *fragment_find(Address address);
/* Never NULL. */
Fragment *fragment_at(Address address);
/* It is about to get this code. */
void fragment_begin(Fragment *fragment, const uint8_t *code);
/* Says that the fragment is right only as long as these bytes stay the same. */
void fragment_depends_on(const Fragment *fragment, Address start, size_t size);

void fragment_discard(Fragment *fragment);
/* Also discards those that merely share a page with the range. */
void fragments_discard(Address start, uint64_t size);
/* These empty the cache, so no thread may be about to resume in it. The second keeps what is known
 * of each fragment. */
void fragments_forget(void);
void fragments_forget_code(void);

#endif
