/* SPDX-License-Identifier: GPL-2.0-or-later */
/* All that generated code may assume about the tracker's memory. An engine takes its offsets from
 * here, and from nowhere else.
 *
 * Registers, one set for each thread:
 *     context   the running context
 *     top       the innermost frame; while the stack is unsettled, TRIPWIRE
 *     limit     a push that would make this frame the top needs the slow path
 *     clock     CLOCK_STEP for each instruction, while clock_is_running
 *
 * A slot is a 64-bit word of a context: a count, or for a link the callee's context or 0.
 * slot_address says how to reach it. With no hops it is at context + offset. Otherwise:
 *
 *     base = context
 *     for each hop:  base = load(base + hop)
 *     the slot is at base + offset, and its leaf is not made yet if base is 0
 *
 * No hop needs a check, as a missing table leads to zeroes. So a missing leaf's link reads as 0. If
 * code adds to a missing leaf's count, it must call counter_clear_nowhere before anything else.
 *
 * Frames lie in an array that grows upwards. A call fills the one above `top`; there is always
 * memory for that, even at the limit. Its clock matters only while the timeline is on. A span is
 * long if clock - frame.clock, unsigned, is at least timeline.resolution.
 *
 * A computed transfer looks for its edge like this, where `target` is jump_key's for a jump:
 *
 *     key  = context + site_key(site)
 *     edge = &no_edge + edge_cache[((key ^ target) * EDGE_HASH_FACTOR >> EDGE_HASH_SHIFT) % size]
 *     it is the right one if edge.key == key and edge.target == target
 *
 * It may first try `&no_edge + the site's memo slot`, which is right if edge.target == target.
 *
 * `nowhere`, `tripwire`, `no_edge`, `edge_cache` and `timeline` lie in the tool's own image, so
 * their addresses fit in 31 bits. Contexts, leaves, frames and edges may lie anywhere. */
#ifndef FLAMEGRIND_LAYOUT_H
#define FLAMEGRIND_LAYOUT_H

#include "track/counters.h"
#include "track/edge.h"
#include "track/shadow.h"
#include "track/timeline.h"

enum {
    REGISTER_CONTEXT = 0,
    REGISTER_TOP = 8,
    REGISTER_LIMIT = 16,
    REGISTER_CLOCK = 24,
    REGISTERS_SIZE = 32,

    FRAME_CALLER = 0,
    FRAME_SP = 8,
    FRAME_RETURN_ADDRESS = 16,
    FRAME_CLOCK = 24,
    FRAME_RESUME = 32,
    FRAME_SIZE = 40,

    EDGE_KEY = 0,
    EDGE_TARGET = 8,
    EDGE_TO = 16,
    EDGE_COUNT = 24,
};

#define TRIPWIRE (&tripwire[1])

#define ASSERT_WORD_AT(type, member, offset)                                                       \
    _Static_assert(offsetof(type, member) == (offset) && sizeof((type){0}.member) == 8,            \
                   "generated code reads " #type "." #member)

ASSERT_WORD_AT(Registers, context, REGISTER_CONTEXT);
ASSERT_WORD_AT(Registers, top, REGISTER_TOP);
ASSERT_WORD_AT(Registers, limit, REGISTER_LIMIT);
ASSERT_WORD_AT(Registers, clock, REGISTER_CLOCK);
ASSERT_WORD_AT(Frame, caller, FRAME_CALLER);
ASSERT_WORD_AT(Frame, sp, FRAME_SP);
ASSERT_WORD_AT(Frame, return_address, FRAME_RETURN_ADDRESS);
ASSERT_WORD_AT(Frame, clock, FRAME_CLOCK);
ASSERT_WORD_AT(Frame, resume, FRAME_RESUME);
ASSERT_WORD_AT(Edge, key, EDGE_KEY);
ASSERT_WORD_AT(Edge, target, EDGE_TARGET);
ASSERT_WORD_AT(Edge, to, EDGE_TO);
ASSERT_WORD_AT(Edge, count, EDGE_COUNT);
_Static_assert(sizeof(Registers) == REGISTERS_SIZE, "generated code copies Registers");
_Static_assert(sizeof(Frame) == FRAME_SIZE, "generated code steps through frames");
_Static_assert(sizeof *((Context *)0)->slots == 8 && sizeof *nowhere == 8, "a slot is a word");
_Static_assert(sizeof *edge_cache == 8 && sizeof timeline.resolution == 8,
               "both are read as words");

typedef struct SlotAddress {
    unsigned hop_count;
    uintptr_t hops[LONGEST_SLOT_PATH];
    uintptr_t offset;
} SlotAddress;

static inline SlotAddress slot_address(const Function *function, uint32_t slot) {
    SlotPath path = slot_path(function, slot);
    SlotAddress address = {.hop_count = path.hops,
                           .offset = offsetof(Context, slots) + path.indexes[0] * sizeof(uint64_t)};
    for (unsigned i = 0; i < path.hops; i++) {
        address.hops[i] = address.offset;
        address.offset = (uintptr_t)&nowhere[path.indexes[i + 1]];
    }
    return address;
}

#endif
