/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Times the system calls that block. */
#ifndef FLAMEGRIND_SYSCALLS_H
#define FLAMEGRIND_SYSCALLS_H

#include "core/valgrind.h"

void syscalls_start(void);
/* If the thread is blocked, charges its waiting up to `now`. */
void syscall_catch_up(ThreadId tid, uint64_t now);

#endif
