/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What cpu/guest.h promises. Include that. */
#ifndef FLAMEGRIND_ARM64_GUEST_H
#define FLAMEGRIND_ARM64_GUEST_H

enum { GUEST_SP = offsetof(Guest, guest_XSP), GUEST_HAS_GUARDED_STORE = 0 };

/* The core's `fallback-llsc`. A store of ours between a load-exclusive and its store may clear the
 * processor's monitor every time, so the core must do the pair by compare-and-swap. */
enum { GUEST_SIM_HINTS = 1 << 6 };

/* VEX's code keeps the guest state's address in x21, which local.am reserves. */
static inline Guest *calling_guest(void) {
    Guest *guest;
    __asm__("mov %0, x21" : "=r"(guest));
    return guest;
}
#define CALLING_GUEST() calling_guest()

static inline Int guest_argument(unsigned index) {
    return (Int)(offsetof(Guest, guest_X0) + index * sizeof(ULong));
}

static inline UWord guest_result(const Guest *guest) {
    return guest->guest_X0;
}

/* Division by zero gives zero. */
static inline Bool guest_may_trap(IROp operation) {
    (void)operation;
    return False;
}

static inline void guest_set_ip(Guest *guest, Addr ip) {
    guest->guest_PC = ip;
}

static inline UWord *guest_syscall_number(Guest *guest) {
    return (UWord *)&guest->guest_X8;
}

static inline UWord *guest_syscall_argument(Guest *guest, Int index) {
    return (UWord *)((char *)guest + guest_argument((unsigned)index));
}

static inline UWord *guest_syscall_result(Guest *guest) {
    return (UWord *)&guest->guest_X0;
}

/* This CPU never had the first four, so they get numbers that no call has. */
enum { SYSCALL_FORK = 0xfff0, SYSCALL_VFORK, SYSCALL_DUP2, SYSCALL_EPOLL_WAIT };
enum { SYSCALL_IO_PGETEVENTS = 292 };

#define SYSCALL_ACCESS(path, mode) __NR_faccessat, (RegWord)VKI_AT_FDCWD, path, mode
#define SYSCALL_RENAME(from, to)                                                                   \
    __NR_renameat, (RegWord)VKI_AT_FDCWD, from, (RegWord)VKI_AT_FDCWD, to

#endif
