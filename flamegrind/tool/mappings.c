/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/mappings.h"

#include "core/valgrind.h"
#include "tool/threads.h"
#include "track/locate.h"
#include "track/shadow.h"

static bool is_unloaded(const Function *function) {
    return !function->object->is_loaded;
}

static void memory_unmapped(Addr start, SizeT size) {
    if (objects_unmap(start, size, false)) shadow_distrust(is_unloaded);
}

static void memory_mapped(Addr start, SizeT size, Bool readable, Bool writable, Bool executable,
                          ULong debug_info) {
    (void)readable, (void)debug_info;
    const NSegment *segment = VG_(am_find_nsegment)(start);
    /* A thread's stack is mapped with no rights at first. */
    const Thread *thread = thread_of(VG_(get_running_tid)());
    if (writable && !executable && segment && segment->kind == SkAnonC && thread && thread->stack)
        heap_notice_mapping(thread, size);
    if (objects_unmap(start, size, segment && segment->kind == SkFileC))
        shadow_distrust(is_unloaded);
}

void mappings_start(void) {
    VG_(track_die_mem_munmap)(memory_unmapped);
    VG_(track_new_mem_mmap)(memory_mapped);
}
