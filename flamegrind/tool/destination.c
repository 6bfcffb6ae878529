/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/destination.h"

#include "base/text.h"
#include "tool/kernel.h"
#include "tool/options.h"
#include "tool/run.h"
#include "tool/scribe.h"

enum { ERROR_NAME_TOO_LONG = 36, ERROR_QUOTA = 122 };

/* A failed write raises SIGXFSZ or SIGPIPE, which must not reach the program. */
static uint64_t write_signals_not_pending(void) {
    uint64_t pending = 0;
    KERNEL(__NR_rt_sigpending, (RegWord)&pending, sizeof pending);
    return (signal_bit(VKI_SIGXFSZ) | signal_bit(VKI_SIGPIPE)) & ~pending;
}

static void drop_signals(uint64_t set) {
    struct vki_timespec at_once = {0};
    while (KERNEL(__NR_rt_sigtimedwait, (RegWord)&set, 0, (RegWord)&at_once, sizeof set) > 0) {
    }
}

typedef struct Contents {
    const Part *part;
    Cost total;
} Contents;

static VG_MINIMAL_JMP_BUF(out_of_memory);

static void abandon_part(void) {
    VG_MINIMAL_LONGJMP(out_of_memory);
}

/* The core's allocator ends the process if it cannot have another block of this size. */
static bool has_some_memory(void) {
    enum { BLOCK = 4 << 20 };
    SysRes room = VG_(am_mmap_anon_float_valgrind)(BLOCK);
    if (!sr_isError(room)) VG_(am_munmap_valgrind)(sr_Res(room), BLOCK);
    return !sr_isError(room);
}

/* The program may have lowered its limit on address space. A soft one is lifted meanwhile. */
static bool write_within_memory(Output *out, Contents *contents) {
    enum { LIMIT_ADDRESS_SPACE = 9 };
    static struct vki_rlimit limit;
    static volatile bool is_whole;
    VG_(getrlimit)(LIMIT_ADDRESS_SPACE, &limit);
    if (limit.rlim_cur < limit.rlim_max)
        VG_(setrlimit)(LIMIT_ADDRESS_SPACE, &(struct vki_rlimit){limit.rlim_max, limit.rlim_max});
    is_whole = false;
    when_memory_runs_out = abandon_part;
    if (has_some_memory() && !VG_MINIMAL_SETJMP(out_of_memory)) {
        contents->total = write_part(out, contents->part);
        is_whole = true;
    }
    when_memory_runs_out = NULL;
    if (limit.rlim_cur < limit.rlim_max) VG_(setrlimit)(LIMIT_ADDRESS_SPACE, &limit);
    return is_whole;
}

static long fill_with_part(int descriptor, void *data) {
    static Output out;
    out.descriptor = descriptor;
    out.error = 0;
    out.written = out.used = 0;
    if (!write_within_memory(&out, data)) return -VKI_ENOMEM;
    return output_flush(&out) ? -out.error : (long)out.written;
}

static Written carry_out(Errand errand, const char *path, uint64_t kept, SpoolRecord record,
                         const Part *part) {
    static Order order;
    if (text_length(path) >= sizeof order.path) return (Written){.error = ERROR_NAME_TOO_LONG};
    order.errand = errand;
    order.kept = kept;
    order.record = record;
    VG_(strcpy)(order.path, path);

    Contents contents = {.part = part};
    Fill *fill = part ? fill_with_part : NULL;
    uint64_t signals = write_signals_not_pending();
    long size = is_special_file(path) ? -VKI_EIO : scribe_store(&order, fill, &contents);
    /* The scribe's reason for failing is the better one, if it had any. */
    if (size < 0) {
        long own = store(&order, fill, &contents);
        if (own >= 0 || size == -VKI_EIO) size = own;
    }
    drop_signals(signals);
    return size < 0 ? (Written){.error = (int)-size} : (Written){0, contents.total, (uint64_t)size};
}

Written destination_write(const char *path, uint64_t kept, const Part *part) {
    return carry_out(ERRAND_WRITE, path, kept, (SpoolRecord){0}, part);
}

Written destination_defer(const char *path, SpoolKind kind, const Part *part) {
    if (this_run.spool && !is_special_file(path)) {
        SpoolRecord record = {.kind = kind, .pid = part->pid, .start = part->start_ticks};
        Written written = carry_out(ERRAND_SPOOL, path, 0, record, part);
        if (!written.error) return written;
    }
    return destination_write(path, 0, part);
}

void destination_announce(const char *run_name) {
    if (this_run.spool)
        carry_out(ERRAND_SPOOL, run_name, 0, (SpoolRecord){.kind = SPOOL_RUN_NAME}, NULL);
}

bool destination_exists(const char *path) {
    return !carry_out(ERRAND_LOOK, path, 0, (SpoolRecord){0}, NULL).error;
}

void destination_complain(const char *path, int error) {
    uint64_t signals = write_signals_not_pending();
    if (error == VKI_EFBIG || error == VKI_ENOMEM) {
        VG_(fmsg)
        ("cannot write the profile %s: %s. Raise the limit with ulimit %s.\n", path,
         destination_error(error), error == VKI_EFBIG ? "-f" : "-v");
    } else {
        VG_(fmsg)
        ("cannot write the profile %s: %s. %s another place with %s=FILE.\n", path,
         destination_error(error),
         error == VKI_ENOSPC || error == ERROR_QUOTA ? "Make room, or name" : "Name",
         options.out_file_option);
    }
    drop_signals(signals);
}

const char *destination_error(int error) {
    /* The core has no words for these. */
    if (error == ERROR_NAME_TOO_LONG) return "File name too long";
    return error == ERROR_QUOTA ? "Disk quota exceeded" : VG_(strerror)((UWord)error);
}
