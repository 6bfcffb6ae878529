/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/destination.h"

#include "base/text.h"
#include "core/internals.h"
#include "core/text.h"
#include "tool/options.h"

enum { MAY_WRITE = 2, EVERYONE_MAY_READ_AND_WRITE = 0666 };
enum { ERROR_NAME_TOO_LONG = 36, ERROR_QUOTA = 122 };

static bool exists(const char *path) {
    struct vg_stat status;
    return !sr_isError(VG_(stat)(path, &status));
}

bool destination_is_special(const char *path) {
    struct vg_stat status;
    return !sr_isError(VG_(stat)(path, &status)) && !VKI_S_ISREG(status.mode);
}

/* The core takes a relative name from where this program started, which an exec may have changed.
 */
static char *expand_name(void) {
    char *path = VG_(expand_file_name)(options.out_file_option, options.out_file);
    const char *here = VG_(get_startup_wd)();
    if (!options.first_directory || !here || options.out_file[0] == '/') return path;
    char *rooted_format = format_text("/%s", options.out_file);
    char *rooted = VG_(expand_file_name)(options.out_file_option, rooted_format);
    char *moved = rooted[1] == '/' ? path : format_text("%s%s", options.first_directory, rooted);
    if (moved != path) VG_(free)(path);
    VG_(free)(rooted);
    VG_(free)(rooted_format);
    return moved;
}

char *destination_choose(bool is_first_program) {
    char *path = expand_name();
    bool names_process = text_find(options.out_file, "%p") || text_find(options.out_file, "%n");
    if (destination_is_special(path) || (is_first_program && !names_process)) return path;

    char *stem =
        names_process ? format_text("%s", path) : format_text("%s.%d", path, VG_(getpid)());
    VG_(free)(path);
    path = format_text("%s", stem);
    for (int program = 2;; program++) {
        char *first_thread = format_text("%s-01", path);
        bool is_taken = exists(path) || exists(first_thread);
        VG_(free)(first_thread);
        if (!is_taken) break;
        VG_(free)(path);
        path = format_text("%s.run%d", stem, program);
    }
    VG_(free)(stem);
    return path;
}

/* KCachegrind opens every file whose name starts with the profile's, so this one's must not. */
static char *temporary_beside(const char *path) {
    return format_text("%s/.flamegrind-%d.tmp", VG_(dirname)(path), VG_(getpid)());
}

static int open_for_writing(const char *path, int flags) {
    SysRes opened = VG_(open)(path, VKI_O_WRONLY | flags, EVERYONE_MAY_READ_AND_WRITE);
    return sr_isError(opened) ? -(int)sr_Err(opened) : (int)sr_Res(opened);
}

static int error_of_call(UWord number, RegWord first, RegWord second) {
    SysRes result = VG_(do_syscall)(number, first, second, 0, 0, 0, 0, 0, 0);
    return sr_isError(result) ? (int)sr_Err(result) : 0;
}

int destination_check(const char *path) {
    struct vg_stat status;
    SysRes found = VG_(stat)(path, &status);
    if (!sr_isError(found))
        return VKI_S_ISDIR(status.mode) ? VKI_EISDIR
                                        : error_of_call(__NR_access, (UWord)path, MAY_WRITE);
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
static Written write_at(int fd, uint64_t kept, const Part *part) {
    static Output out;
    out.descriptor = fd;
    out.error = 0;
    out.written = kept;
    VG_(lseek)(fd, (Off64T)kept, VKI_SEEK_SET);
    Cost total = write_part(&out, part);
    int error = output_flush(&out);
    error_of_call(__NR_ftruncate, (UWord)fd, error ? kept : out.written);
    int close_error = error_of_call(__NR_close, (UWord)fd, 0);
    return (Written){error ? error : close_error, total, out.written};
}

static Written write_in_place(const char *path, uint64_t kept, const Part *part) {
    int fd = open_for_writing(path, VKI_O_CREAT | (kept ? 0 : VKI_O_TRUNC));
    return fd < 0 ? (Written){.error = -fd} : write_at(fd, kept, part);
}

Written destination_write(const char *path, uint64_t kept, const Part *part) {
    char link;
    if (kept || destination_is_special(path) || VG_(readlink)(path, &link, 1) > 0)
        return write_in_place(path, kept, part);

    char *temporary = temporary_beside(path);
    VG_(unlink)(temporary);
    int fd = open_for_writing(temporary, VKI_O_CREAT | VKI_O_EXCL);
    /* A file may be writable in a directory that is not. */
    Written written = fd < 0 ? write_in_place(path, 0, part) : write_at(fd, 0, part);
    if (fd >= 0 && !written.error)
        written.error = error_of_call(__NR_rename, (UWord)temporary, (UWord)path);
    if (written.error) VG_(unlink)(temporary);
    VG_(free)(temporary);
    return written;
}

const char *destination_error(int error) {
    /* The core has no words for these. */
    if (error == ERROR_NAME_TOO_LONG) return "File name too long";
    return error == ERROR_QUOTA ? "Disk quota exceeded" : VG_(strerror)((UWord)error);
}
