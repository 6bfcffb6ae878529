/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What cpu/guest.h promises. Include that. */
#ifndef FLAMEGRIND_AMD64_GUEST_H
#define FLAMEGRIND_AMD64_GUEST_H

enum { GUEST_SP = offsetof(Guest, guest_RSP) };

/* VEX's code keeps the guest state's address in the frame pointer, which a function saves first. */
#define CALLING_GUEST() (*(Guest **)__builtin_frame_address(0))

static inline Bool guest_may_trap(IROp operation) {
    return operation == Iop_DivModU64to32 || operation == Iop_DivModS64to32 ||
           operation == Iop_DivModU128to64 || operation == Iop_DivModS128to64;
}

#endif
