/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/core_symbols.h"

#include "base/text.h"
#include "core/internals.h"
#include "cpu/guest.h"
#include "image/elf.h"

static bool is_put_off;

static bool is_code_from_file(const NSegment *segment) {
    return segment && segment->hasX && (segment->kind == SkFileC || segment->kind == SkFileV);
}

/* For all files but `under_way`, which may be NULL. */
static void catch_up(const char *under_way) {
    if (!is_put_off) return;
    is_put_off = false;
    Int room = -VG_(am_get_segment_starts)(SkFileC | SkFileV, &(Addr){0}, 1);
    room = room > 0 ? 2 * room : 2; /* the array's own memory adds no file, but may split one */
    Addr *starts = host_allocate((size_t)room * sizeof *starts);
    Int count = VG_(am_get_segment_starts)(SkFileC | SkFileV, starts, room);
    for (Int i = 0; i < count; i++) {
        const NSegment *segment = VG_(am_find_nsegment)(starts[i]);
        const char *path = is_code_from_file(segment) ? VG_(am_get_filename)(segment) : NULL;
        if (path && !(under_way && text_equal(path, under_way)))
            VG_(di_notify_mmap)(starts[i], True, -1);
    }
    host_release(starts, (size_t)room * sizeof *starts);
}

/* Their names begin with _vgw or _vgr and five digits. */
static bool names_replacement(Cursor names) {
    enum { PREFIX_SIZE = 4 };
    for (const uint8_t *at = names.at; at && at + PREFIX_SIZE < names.end; at++)
        if (at[0] == '_' && at[1] == 'v' && at[2] == 'g' && (at[3] == 'w' || at[3] == 'r') &&
            VG_(isdigit)((HChar)at[PREFIX_SIZE]))
            return true;
    return false;
}

static bool replaces_functions(const char *path) {
    Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0);
    struct vg_stat status;
    if (fd < 0) return true;
    SysRes mapped = VG_(am_mmap_file_float_valgrind)(
        VG_(fstat)(fd, &status) ? 0 : (SizeT)status.size, VKI_PROT_READ, fd, 0);
    VG_(close)(fd);
    if (sr_isError(mapped)) return true;
    const uint8_t *bytes = (const uint8_t *)sr_Res(mapped);
    ElfFile elf = elf_parse((Cursor){bytes, bytes + status.size});
    const Elf64_Shdr *all_names = elf_section(&elf, ".strtab");
    bool replaces =
        names_replacement(elf_contents(&elf, all_names ? all_names : elf_section(&elf, ".dynstr")));
    VG_(am_munmap_valgrind)((Addr)bytes, VG_PGROUNDUP(status.size));
    return replaces;
}

static Bool read_or_put_off(Bool (*read)(DebugInfo *), DebugInfo *info) {
    const char *path = VG_(DebugInfo_get_filename)(info);
    if (is_put_off && replaces_functions(path)) catch_up(path);
    return !is_put_off && read(info);
}

/* The core's reader had the first name up to 3.21, and the second since. */
__attribute__((weak)) Bool __real_vgModuleLocal_read_elf_debug_info(DebugInfo *info);
Bool __wrap_vgModuleLocal_read_elf_debug_info(DebugInfo *info);
Bool __wrap_vgModuleLocal_read_elf_debug_info(DebugInfo *info) {
    return read_or_put_off(__real_vgModuleLocal_read_elf_debug_info, info);
}

__attribute__((weak)) Bool __real_vgModuleLocal_read_elf_object(DebugInfo *info);
Bool __wrap_vgModuleLocal_read_elf_object(DebugInfo *info);
Bool __wrap_vgModuleLocal_read_elf_object(DebugInfo *info) {
    return read_or_put_off(__real_vgModuleLocal_read_elf_object, info);
}

Bool __real_vgPlain_use_CF_info(void *registers, Addr lowest, Addr highest);
Bool __wrap_vgPlain_use_CF_info(void *registers, Addr lowest, Addr highest);
Bool __wrap_vgPlain_use_CF_info(void *registers, Addr lowest, Addr highest) {
    catch_up(NULL);
    return __real_vgPlain_use_CF_info(registers, lowest, highest);
}

Bool __real_vgPlain_am_notify_munmap(Addr start, SizeT size);
Bool __wrap_vgPlain_am_notify_munmap(Addr start, SizeT size);
Bool __wrap_vgPlain_am_notify_munmap(Addr start, SizeT size) {
    for (Addr at = start; is_put_off && at - start < size;) {
        const NSegment *segment = VG_(am_find_nsegment)(at);
        if (!segment) break;
        at = segment->end + 1;
        if (is_code_from_file(segment)) catch_up(NULL);
    }
    return __real_vgPlain_am_notify_munmap(start, size);
}

void core_symbols_put_off(void) {
    is_put_off = VG_(clo_verbosity) <= 1 && VG_(clo_sim_hints) == GUEST_SIM_HINTS;
}
