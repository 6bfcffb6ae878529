/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the tool knows about VEX's model of the CPU. Each CPU's guest.h supplies:
 *
 *   GUEST_SP           the offset of the stack pointer in the guest state
 *   GUEST_HAS_GUARDED_STORE
 *                      whether VEX can make code for one
 *   GUEST_SIM_HINTS    the core's --sim-hints that instrumented code needs
 *   CALLING_GUEST()    in a function that VEX's code called, the guest state
 *   guest_argument(), guest_result()
 *                      the offsets of a function's arguments, from 0, and its result's value
 *   guest_may_trap(op) whether an IR operation faults on the host for some operands
 *   guest_set_ip(), guest_syscall_number(), guest_syscall_argument(), guest_syscall_result()
 *                      the registers of a system call. The result, where an error is its negated
 *                      number, takes the place of one of the others.
 *   SYSCALL_...        the system calls that not every CPU has, or has under one number */
#ifndef FLAMEGRIND_GUEST_H
#define FLAMEGRIND_GUEST_H

#include <pub_tool_basics.h>

#include <pub_tool_guest.h>
#include <pub_tool_tooliface.h>
#include <pub_tool_vkiscnums.h>

typedef VexGuestArchState Guest;

#if defined(VGA_amd64)
#include "cpu/amd64/guest.h"
#elif defined(VGA_arm64)
#include "cpu/arm64/guest.h"
#endif

static inline Addr guest_sp(const Guest *guest) {
    return *(const Addr *)((const char *)guest + GUEST_SP);
}

#endif
