/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The constants that cpu/cpu.h promises. */
#ifndef FLAMEGRIND_AMD64_TRAITS_H
#define FLAMEGRIND_AMD64_TRAITS_H

#define CPU_NAME "amd64"

enum {
    CPU_CALL_PUSHES = 8,
    CPU_CALLS_AT_ONE_SP = 1,
    CPU_SYSCALL_LENGTH = 2,
    CPU_LONGEST_PATTERN = 32,
    CPU_HAS_NATIVE_ENGINE = 1,
};

#endif
