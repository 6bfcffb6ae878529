/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How near the process is to its limits on memory. */
#include "core/internals.h"
#include "track/budget.h"

/* Among the figures of /proc/self/statm. */
enum { FIELD_SIZE = 0, FIELD_DATA = 5 };

/* 0 if it cannot be told. */
static size_t bytes_in_use(unsigned field) {
    char text[128] = "", *at = text;
    Int fd = VG_(fd_open)("/proc/self/statm", VKI_O_RDONLY, 0);
    if (fd < 0) return 0;
    VG_(read)(fd, text, sizeof text - 1);
    VG_(close)(fd);
    while (field--) VG_(strtoull10)(at, &at);
    return VG_(strtoull10)(at, NULL) * VKI_PAGE_SIZE;
}

static size_t left_of(Int resource, unsigned field) {
    struct vki_rlimit limit;
    if (VG_(getrlimit)(resource, &limit) || limit.rlim_cur == ~0UL) return SIZE_MAX;
    size_t used = bytes_in_use(field);
    return used < limit.rlim_cur ? limit.rlim_cur - used : 0;
}

size_t host_memory_left(void) {
    enum { RLIMIT_ADDRESS_SPACE = 9 };
    size_t space = left_of(RLIMIT_ADDRESS_SPACE, FIELD_SIZE),
           data = left_of(VKI_RLIMIT_DATA, FIELD_DATA);
    return space < data ? space : data;
}
