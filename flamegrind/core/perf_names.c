/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "core/perf_names.h"

#include "core/internals.h"
#include "image/perf_map.h"
#include "track/locate.h"

enum { READ_SIZE = 1 << 15, OPEN_NO_FOLLOW = 0400000 };

static PerfMap *names;
static int64_t started;
static uint64_t inode; /* a forked child has another file, and keeps its parent's names */
static int64_t read_to;

static void read_new_lines(Int file, const struct vg_stat *status) {
    static char bytes[READ_SIZE];
    if (status->ino != inode || status->size < read_to) read_to = 0;
    inode = status->ino;
    while (read_to < status->size && VG_(lseek)(file, read_to, VKI_SEEK_SET) == read_to) {
        Int got = VG_(read)(file, bytes, READ_SIZE);
        size_t taken = got > 0 ? perf_map_add(names, bytes, (size_t)got) : 0;
        if (!taken && got < READ_SIZE) break;    /* the line is still being written */
        read_to += taken ? (int64_t)taken : got; /* no name is that long */
    }
}

static const char *name_at(Address address, uint64_t *start) {
    char path[40];
    VG_(sprintf)(path, "/tmp/perf-%d.map", VG_(getpid)());
    Int file = VG_(fd_open)(path, VKI_O_RDONLY | VKI_O_NONBLOCK | OPEN_NO_FOLLOW, 0);
    struct vg_stat status;
    if (file >= 0 && VG_(fstat)(file, &status) == 0 && VKI_S_ISREG(status.mode) &&
        perf_map_is_trusted(status.uid, (int64_t)status.mtime, VG_(geteuid)(), started))
        read_new_lines(file, &status);
    if (file >= 0) VG_(close)(file);
    return perf_map_find(names, address, start);
}

void perf_names_start(void) {
    struct vki_timeval now = {0};
    VG_(gettimeofday)(&now, NULL);
    started = now.tv_sec;
    names = perf_map_new();
    generated_namer = name_at;
}
