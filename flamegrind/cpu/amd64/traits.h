/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The constants that cpu/cpu.h promises. */
#ifndef FLAMEGRIND_AMD64_TRAITS_H
#define FLAMEGRIND_AMD64_TRAITS_H

enum {
    CPU_CALL_PUSHES = 8,
    CPU_SYSCALL_LENGTH = 2,
    CPU_LONGEST_PATTERN = 32,
};

#endif
