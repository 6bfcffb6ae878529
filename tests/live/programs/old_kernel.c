// SPDX-License-Identifier: GPL-2.0-or-later
// Preloaded, it answers as WSL 1 does: no memfd_create, and none of what the variable MISSING
// names.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

long syscall(long number, ...);

static bool is_missing(const char *word) {
    const char *missing = getenv("MISSING");
    return missing && strstr(missing, word);
}

static int refuse(int error) {
    errno = error;
    return -1;
}

int memfd_create(const char *name, unsigned flags) {
    (void)name, (void)flags;
    return refuse(ENOSYS);
}

int open(const char *path, int flags, int mode) {
    if (is_missing("syscall") && strstr(path, "/syscall")) return refuse(ENOENT);
    return (int)syscall(SYS_open, path, flags, mode);
}

long ptrace(long request, long pid, long address, long data) {
    long (*real)(long, long, long, long);
    *(void **)&real = dlsym(RTLD_NEXT, "ptrace");
    return is_missing("SEIZE") ? refuse(EINVAL) : real(request, pid, address, data);
}
