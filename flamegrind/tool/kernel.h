/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tool's own system calls, which the program does not see. */
#ifndef FLAMEGRIND_KERNEL_H
#define FLAMEGRIND_KERNEL_H

#include "core/internals.h"
#include "cpu/guest.h"

/* Not all of Valgrind's versions name these. */
enum { SYSCALL_CLOSE_RANGE = 436, SYSCALL_FACCESSAT2 = 439, SYSCALL_LANDLOCK_RESTRICT_SELF = 446 };

static inline long kernel_call(const RegWord word[7]) {
    SysRes result =
        VG_(do_syscall)(word[0], word[1], word[2], word[3], word[4], word[5], word[6], 0, 0);
    return sr_isError(result) ? -(long)sr_Err(result) : (long)sr_Res(result);
}

/* A call's number and arguments. Yields its result, or a negated errno. */
#define KERNEL(...) kernel_call((const RegWord[7]){__VA_ARGS__})

static inline uint64_t signal_bit(int signal) {
    return 1ULL << (signal - 1);
}

enum { USAGE_OF_SELF = 0, USAGE_OF_CHILDREN = -1, USAGE_OF_THREAD = 1 };

static inline struct vki_rusage kernel_usage(int whose) {
    struct vki_rusage usage = {0};
    KERNEL(__NR_getrusage, (RegWord)whose, (RegWord)&usage);
    return usage;
}

#endif
