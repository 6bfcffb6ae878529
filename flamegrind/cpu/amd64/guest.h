/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What cpu/guest.h promises. Include that. */
#ifndef FLAMEGRIND_AMD64_GUEST_H
#define FLAMEGRIND_AMD64_GUEST_H

enum { GUEST_SP = offsetof(Guest, guest_RSP), GUEST_HAS_GUARDED_STORE = 1, GUEST_SIM_HINTS = 0 };

/* VEX's code keeps the guest state's address in the frame pointer, which a function saves first. */
#define CALLING_GUEST() (*(Guest **)__builtin_frame_address(0))

static inline Int guest_argument(unsigned index) {
    static const Int offsets[] = {offsetof(Guest, guest_RDI), offsetof(Guest, guest_RSI),
                                  offsetof(Guest, guest_RDX), offsetof(Guest, guest_RCX)};
    return offsets[index];
}

static inline UWord guest_result(const Guest *guest) {
    return guest->guest_RAX;
}

static inline Bool guest_may_trap(IROp operation) {
    return operation == Iop_DivModU64to32 || operation == Iop_DivModS64to32 ||
           operation == Iop_DivModU128to64 || operation == Iop_DivModS128to64;
}

static inline void guest_set_ip(Guest *guest, Addr ip) {
    guest->guest_RIP = ip;
}

static inline UWord *guest_syscall_number(Guest *guest) {
    return (UWord *)&guest->guest_RAX;
}

static inline UWord *guest_syscall_argument(Guest *guest, Int index) {
    ULong *registers[] = {&guest->guest_RDI, &guest->guest_RSI, &guest->guest_RDX,
                          &guest->guest_R10, &guest->guest_R8,  &guest->guest_R9};
    return (UWord *)registers[index];
}

static inline UWord *guest_syscall_result(Guest *guest) {
    return (UWord *)&guest->guest_RAX;
}

enum {
    SYSCALL_FORK = __NR_fork,
    SYSCALL_VFORK = __NR_vfork,
    SYSCALL_DUP2 = __NR_dup2,
    SYSCALL_EPOLL_WAIT = __NR_epoll_wait,
    SYSCALL_IO_PGETEVENTS = 333,
};

#define SYSCALL_ACCESS(path, mode) __NR_access, path, mode
#define SYSCALL_RENAME(from, to) __NR_rename, from, to

#endif
