/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the profiler's logic asks of its host, done with Valgrind's core. */
#include "tool/core.h"

#include "base/list.h"
#include "base/text.h"
#include "image/cpu.h"
#include "image/object.h"

/* From this size on, memory comes straight from the kernel, and costs nothing until it is used. */
enum { LARGE_ALLOCATION = 64 << 10, LONGEST_TEXT = 4096 };
enum { ZLIB_WHOLE_BUFFER = 1 | 4, COMPRESS_ZSTD = 2, ADVICE_POPULATE_WRITE = 23 };

SizeT tinfl_decompress_mem_to_mem(void *into, SizeT size, const void *from, SizeT length,
                                  int flags);
/* Only newer cores have it. */
__attribute__((weak)) size_t ZSTD_decompress(void *into, size_t size, const void *from,
                                             size_t length);

void *host_allocate(size_t size) {
    if (size < LARGE_ALLOCATION) return VG_(calloc)("flamegrind", 1, size);
    SysRes mapped = VG_(am_mmap_anon_float_valgrind)(VG_PGROUNDUP(size));
    if (sr_isError(mapped)) {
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

const char *program_bytes(Address address, size_t length) {
    static char text[LONGEST_TEXT];
    size_t i = 0;
    for (; i < length && i + 1 < sizeof text; i++) {
        if ((i == 0 || (address + i) % VKI_PAGE_SIZE == 0) && !host_peek(address + i, 1))
            return NULL;
        if (!(text[i] = *(const char *)(address + i))) break;
    }
    text[i] = '\0';
    return text;
}

const char *program_text(Address address) {
    return program_bytes(address, SIZE_MAX);
}

const char *printable(const char *text) {
    static LIST(char) escaped;
    escaped.count = 0;
    for (char spelling[LONGEST_ESCAPE]; *text; text++)
        for (const char *at = text_escape(*text, spelling); *at; at++) *LIST_ADD(escaped) = *at;
    *LIST_ADD(escaped) = '\0';
    return escaped.items;
}

static void add_character(HChar character, void *text) {
    VG_(addToXA)(text, &character);
}

char *format_text(const char *format, ...) {
    XArray *characters = VG_(newXA)(VG_(malloc), "flamegrind", VG_(free), 1);
    va_list arguments;
    va_start(arguments, format);
    VG_(vcbprintf)(add_character, characters, format, arguments);
    va_end(arguments);
    add_character('\0', characters);
    char *text = VG_(strdup)("flamegrind", VG_(indexXA)(characters, 0));
    VG_(deleteXA)(characters);
    return text;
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

static uint64_t read_clock(vki_clockid_t clock) {
    struct vki_timespec now;
    VG_(clock_gettime)(&now, clock);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

uint64_t wall_microseconds(void) {
    return read_clock(VKI_CLOCK_MONOTONIC);
}

uint64_t cpu_microseconds(void) {
    return read_clock(VKI_CLOCK_PROCESS_CPUTIME_ID);
}

static uint64_t first_ticks, first_microseconds;

void host_start(void) {
    first_microseconds = wall_microseconds();
    first_ticks = cpu_ticks();
}

uint64_t host_ticks(void) {
    return cpu_ticks();
}

/* The rate is fixed when first needed, so that a profile's figures agree with each other. */
uint64_t host_microseconds(uint64_t ticks) {
    typedef unsigned __int128 Wide;
    static uint64_t rate; /* with 32 bits of fraction */
    if (!rate) {
        Wide microseconds = wall_microseconds() - first_microseconds;
        rate = (uint64_t)((microseconds << 32) / (cpu_ticks() - first_ticks + 1));
    }
    return (int64_t)ticks > 0 ? (uint64_t)((Wide)ticks * rate >> 32) : 0;
}

Cursor host_map_file(const char *path) {
    struct vg_stat status;
    if (sr_isError(VG_(stat)(path, &status)) || !VKI_S_ISREG(status.mode) || !status.size)
        return (Cursor){0};
    Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0);
    if (fd < 0) return (Cursor){0};
    SysRes mapped = VG_(am_mmap_file_float_valgrind)((SizeT)status.size, VKI_PROT_READ, fd, 0);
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
    return true;
}
