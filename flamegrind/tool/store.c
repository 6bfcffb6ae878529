/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/store.h"

#include "base/text.h"
#include "core/text.h"
#include "tool/kernel.h"
#include "tool/run.h"

enum { MAY_WRITE = 2, EVERYONE_MAY_READ_AND_WRITE = 0666 };
enum { LOCK_FOR_WRITING = 1, LOCK_NOT_HELD = 2 };

/* Files */

bool is_special_file(const char *path) {
    struct vg_stat status;
    return !sr_isError(VG_(stat)(path, &status)) && !VKI_S_ISREG(status.mode);
}

/* KCachegrind opens every file whose name starts with the profile's, so this one's must not. */
static char *temporary_beside(const char *path) {
    return format_text("%s/.flamegrind-%d.tmp", VG_(dirname)(path), VG_(getpid)());
}

static int open_for_writing(const char *path, int flags) {
    int mode = EVERYONE_MAY_READ_AND_WRITE & ~this_run.umask;
    SysRes opened = VG_(open)(path, VKI_O_WRONLY | flags, mode);
    if (sr_isError(opened)) return -(int)sr_Err(opened);
    /* The program's own umask may have taken more away. */
    if (flags & VKI_O_EXCL) KERNEL(__NR_fchmod, sr_Res(opened), mode);
    return (int)sr_Res(opened);
}

int store_check(const char *path) {
    struct vg_stat status;
    SysRes found = VG_(stat)(path, &status);
    if (!sr_isError(found))
        return VKI_S_ISDIR(status.mode) ? VKI_EISDIR
                                        : (int)-KERNEL(SYSCALL_ACCESS((RegWord)path, MAY_WRITE));
    if (sr_Err(found) != VKI_ENOENT) return (int)sr_Err(found);

    char *temporary = temporary_beside(path);
    VG_(unlink)(temporary);
    int fd = open_for_writing(temporary, VKI_O_CREAT | VKI_O_EXCL);
    if (fd >= 0) VG_(close)(fd);
    VG_(unlink)(temporary);
    VG_(free)(temporary);
    return fd < 0 ? -fd : path[text_length(path) - 1] == '/' ? VKI_EISDIR : 0;
}

/* Closes the file. A failure cuts it back to what it held before. */
static long write_at(int fd, uint64_t kept, Fill *fill, void *data) {
    if (fd < 0) return fd;
    VG_(lseek)(fd, (Off64T)kept, VKI_SEEK_SET);
    long size = fill(fd, data);
    KERNEL(__NR_ftruncate, fd, size < 0 ? kept : kept + size);
    long closed = KERNEL(__NR_close, fd);
    return size < 0 ? size : closed < 0 ? closed : (long)kept + size;
}

static long write_file(const char *path, uint64_t kept, Fill *fill, void *data) {
    char link, *temporary = temporary_beside(path);
    int fd = -1;
    if (!kept && !is_special_file(path) && VG_(readlink)(path, &link, 1) <= 0) {
        VG_(unlink)(temporary);
        fd = open_for_writing(temporary, VKI_O_CREAT | VKI_O_EXCL);
    }
    long size;
    if (fd < 0) {
        /* Also where the file is writable and its directory is not. */
        fd = open_for_writing(path, VKI_O_CREAT | (kept ? 0 : VKI_O_TRUNC));
        size = write_at(fd, kept, fill, data);
    } else {
        size = write_at(fd, 0, fill, data);
        long renamed = size < 0 ? size : KERNEL(SYSCALL_RENAME((RegWord)temporary, (RegWord)path));
        if (renamed < 0) VG_(unlink)(temporary);
        if (renamed < 0) size = renamed;
    }
    VG_(free)(temporary);
    return size;
}

/* The spool */

/* Returns the kind of lock that the kernel leaves in the request, or a negated errno. */
static long lock_spool(int command, short kind, int byte) {
    struct vki_flock lock = {.l_type = kind, .l_start = byte, .l_len = 1};
    long result = KERNEL(__NR_fcntl, this_run.spool, command, (RegWord)&lock);
    return result < 0 ? result : lock.l_type;
}

static long put_in_spool(uint64_t offset, const void *bytes, size_t size) {
    VG_(lseek)(this_run.spool, (Off64T)offset, VKI_SEEK_SET);
    return -host_write(this_run.spool, bytes, size);
}

static long add_record(const Order *order, Fill *fill, void *data) {
    if (lock_spool(VKI_F_GETLK, LOCK_FOR_WRITING, SPOOL_OPEN) != LOCK_FOR_WRITING)
        return -VKI_EPIPE;
    uint64_t used = 0;
    KERNEL(__NR_pread64, this_run.spool, (RegWord)&used, sizeof used, 0);
    SpoolRecord record = order->record;
    record.path_size = text_length(order->path) + 1;
    uint64_t start = sizeof used + used;
    long error = put_in_spool(start + sizeof record, order->path, record.path_size);
    long size = error || !fill ? error : fill(this_run.spool, data);
    if (size < 0) {
        KERNEL(__NR_ftruncate, this_run.spool, start);
        return size;
    }
    record.size = (uint64_t)size;
    used += sizeof record + record.path_size + record.size;
    error = put_in_spool(start, &record, sizeof record);
    if (!error) error = put_in_spool(0, &used, sizeof used);
    return error ? error : size;
}

long store(const Order *order, Fill *fill, void *data) {
    if (order->errand == ERRAND_LOOK) return KERNEL(SYSCALL_ACCESS((RegWord)order->path, 0));
    if (order->errand == ERRAND_WRITE) return write_file(order->path, order->kept, fill, data);
    if (!this_run.spool) return -VKI_EBADF;
    long size = lock_spool(VKI_F_SETLKW, LOCK_FOR_WRITING, SPOOL_TURN);
    if (size >= 0) size = add_record(order, fill, data);
    lock_spool(VKI_F_SETLK, LOCK_NOT_HELD, SPOOL_TURN);
    return size;
}
