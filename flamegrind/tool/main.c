/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Flamegrind's Valgrind tool: counts instructions by function, line, address and calling context.
 */
#include "config.h"
#include "image/object.h"
#include "tool/dump.h"
#include "tool/instrument.h"
#include "tool/options.h"
#include "tool/requests.h"
#include "tool/threads.h"
#include "track/timeline.h"

static bool is_unloaded(const Function *function) {
    return !function->object->is_loaded;
}

static void memory_unmapped(Addr start, SizeT size) {
    if (objects_unmap(start, size, false)) shadow_distrust(is_unloaded);
}

static void memory_mapped(Addr start, SizeT size, Bool readable, Bool writable, Bool executable,
                          ULong debug_info) {
    (void)readable, (void)writable, (void)executable, (void)debug_info;
    const NSegment *segment = VG_(am_find_nsegment)(start);
    if (objects_unmap(start, size, segment && segment->kind == SkFileC))
        shadow_distrust(is_unloaded);
}

static void start(void) {
    /* Chasing runs instructions that the program would skip; unrolling repeats them in one block.
     */
    VG_(clo_vex_control).guest_chase = False;
    VG_(clo_vex_control).iropt_unroll_thresh = 0;

    private_debug_root = VG_(libdir);
    host_start();
    options_finish();
    dump_start();
    threads_start();
    is_counting = options.counts_at_start;
    clock_is_running = options.has_timeline;
    timeline_turn(options.has_timeline);
}

static void finish(Int exit_code) {
    (void)exit_code;
    dump_at_exit();
}

static void register_tool(void) {
    VG_(details_name)("Flamegrind");
    VG_(details_version)(PACKAGE_VERSION);
    VG_(details_description)("an exact profiler of lines and call stacks");
    VG_(details_copyright_author)("Copyright (C) the Flamegrind authors, and GNU GPL'd.");
    VG_(details_bug_reports_to)("Flamegrind's maintainers");
    VG_(details_avg_translation_sizeB)(220);

    VG_(basic_tool_funcs)(start, instrument, finish);
    VG_(needs_command_line_options)(options_parse, options_print_usage, options_print_debug_usage);
    VG_(needs_client_requests)(handle_request);
    VG_(track_die_mem_munmap)(memory_unmapped);
    VG_(track_new_mem_mmap)(memory_mapped);
}

VG_DETERMINE_INTERFACE_VERSION(register_tool)
