/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The constants that cpu/cpu.h promises. */
#ifndef FLAMEGRIND_ARM64_TRAITS_H
#define FLAMEGRIND_ARM64_TRAITS_H

#define CPU_NAME "arm64"

enum {
    CPU_CALL_PUSHES = 0,
    CPU_CALLS_AT_ONE_SP = 8,
    CPU_SYSCALL_LENGTH = 4,
    CPU_LONGEST_PATTERN = 32,
    CPU_HAS_NATIVE_ENGINE = 0,
};

#endif
