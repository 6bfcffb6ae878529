/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the profiler's logic asks of its host, done with Valgrind's core. */
#include "base/text.h"
#include "core/internals.h"
#include "track/locate.h"

/* From this size on, memory comes straight from the kernel, and costs nothing until it is used. */
enum { LARGE_ALLOCATION = 64 << 10 };
enum { ZLIB_WHOLE_BUFFER = 1 | 4, COMPRESS_ZSTD = 2, ADVICE_POPULATE_WRITE = 23 };

SizeT tinfl_decompress_mem_to_mem(void *into, SizeT size, const void *from, SizeT length,
                                  int flags);
/* Only newer cores have it. */
__attribute__((weak)) size_t ZSTD_decompress(void *into, size_t size, const void *from,
                                             size_t length);

void (*when_memory_runs_out)(void);

void *host_allocate(size_t size) {
    if (size < LARGE_ALLOCATION) return VG_(calloc)("flamegrind", 1, size);
    SysRes mapped = VG_(am_mmap_anon_float_valgrind)(VG_PGROUNDUP(size));
    if (sr_isError(mapped)) {
        if (when_memory_runs_out) when_memory_runs_out();
        VG_(fmsg)("out of memory. Try a lower --context-memory, or a higher limit.\n");
        VG_(exit)(1);
    }
    return (void *)sr_Res(mapped);
}

void host_prepare(void *memory, size_t size) {
    /* Kernels before 5.14 refuse, and then the pages come one by one. */
    if (size >= LARGE_ALLOCATION)
        VG_(do_syscall)(__NR_madvise, (UWord)memory, size, ADVICE_POPULATE_WRITE, 0, 0, 0, 0, 0);
}

void host_release(void *memory, size_t size) {
    if (!memory) return;
    if (size < LARGE_ALLOCATION)
        VG_(free)(memory);
    else
        VG_(am_munmap_valgrind)((Addr)memory, VG_PGROUNDUP(size));
}

const void *host_peek(Address address, size_t size) {
    bool wraps = address + size < address;
    return !wraps && VG_(am_is_valid_for_client)(address, size, VKI_PROT_READ) ? (void *)address
                                                                               : NULL;
}

int host_write(int descriptor, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        Int written = VG_(write)(descriptor, (const char *)bytes + done, (Int)(size - done));
        if (written == -VKI_EINTR) continue;
        if (written <= 0) return written ? -written : VKI_EIO;
        done += (size_t)written;
    }
    return 0;
}

const char *host_demangle(const char *symbol) {
    const HChar *readable = symbol;
    VG_(demangle)(True, False, symbol, &readable);
    return readable;
}

/* The file that host_mapping last found in the program's memory. */
static FileStamp latest_mapped;

/* A mapping of a file that is rewritten in place changes, or faults. The program runs that risk
 * with its own files, and packages are replaced by renaming; a separate debug file is copied. */
static bool may_be_mapped(const char *path, const struct vg_stat *status) {
    return text_starts(path, "/usr/lib/debug/") ||
           (status->dev == latest_mapped.device && status->ino == latest_mapped.inode);
}

static SysRes copy_file(Int fd, size_t size) {
    enum { MOST_AT_ONCE = 1 << 30 };
    SysRes room = VG_(am_mmap_anon_float_valgrind)(VG_PGROUNDUP(size));
    if (sr_isError(room)) return room;
    char *bytes = (char *)sr_Res(room);
    host_prepare(bytes, size);
    for (Int got = 1; size && got > 0; bytes += got, size -= (size_t)got)
        got = VG_(read)(fd, bytes, size < MOST_AT_ONCE ? (Int)size : MOST_AT_ONCE);
    return room;
}

Cursor host_map_file(const char *path) {
    struct vg_stat status;
    if (sr_isError(VG_(stat)(path, &status)) || !VKI_S_ISREG(status.mode) || !status.size)
        return (Cursor){0};
    Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0);
    if (fd < 0) return (Cursor){0};
    SysRes mapped = may_be_mapped(path, &status)
                        ? VG_(am_mmap_file_float_valgrind)((SizeT)status.size, VKI_PROT_READ, fd, 0)
                        : copy_file(fd, (size_t)status.size);
    VG_(close)(fd);
    if (sr_isError(mapped)) return (Cursor){0};
    const uint8_t *bytes = (const uint8_t *)sr_Res(mapped);
    return (Cursor){bytes, bytes + status.size};
}

bool host_inflate(unsigned method, Cursor packed, void *into, size_t size) {
    size_t length = cursor_left(packed);
    if (method == ELFCOMPRESS_ZLIB)
        return tinfl_decompress_mem_to_mem(into, size, packed.at, length, ZLIB_WHOLE_BUFFER) ==
               size;
    return method == COMPRESS_ZSTD && ZSTD_decompress &&
           ZSTD_decompress(into, size, packed.at, length) == size;
}

bool host_mapping(Address address, Mapping *mapping) {
    const NSegment *segment = VG_(am_find_nsegment)(address);
    const HChar *path = segment && segment->kind == SkFileC ? VG_(am_get_filename)(segment) : NULL;
    struct vg_stat status;
    if (!path || sr_isError(VG_(stat)(path, &status))) return false;
    *mapping = (Mapping){
        .path = path,
        .stamp = {status.dev, status.ino, (uint64_t)status.size, status.mtime, status.mtime_nsec},
        .file_offset = (uint64_t)segment->offset + (address - segment->start),
    };
    latest_mapped = mapping->stamp;
    return true;
}

/* With DEBUGINFOD_URLS set, the core would fetch a debug file for every object, in mid-run and
 * unasked. It does so through this program. */
const HChar *__real_vgPlain_find_executable(const HChar *name);
const HChar *__wrap_vgPlain_find_executable(const HChar *name);
const HChar *__wrap_vgPlain_find_executable(const HChar *name) {
    return text_equal(name, "debuginfod-find") ? NULL : __real_vgPlain_find_executable(name);
}
