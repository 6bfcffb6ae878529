/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Times the system calls that block, and tells the other modules of every call. */
#ifndef FLAMEGRIND_SYSCALLS_H
#define FLAMEGRIND_SYSCALLS_H

#include "core/valgrind.h"

void syscalls_start(void);
/* If the thread is blocked, charges its waiting up to `now`. */
void syscall_catch_up(ThreadId tid, uint64_t now);

/* Told of each system call before it is made. */
extern void (*syscall_observer)(UInt number, const UWord *arguments);

#endif
