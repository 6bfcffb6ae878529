/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Flamegrind's Valgrind tool: counts instructions by function, line, address and calling context.
 */
#include "config.h"
#include "core/clock.h"
#include "core/perf_names.h"
#include "native/native.h"
#include "tool/core_symbols.h"
#include "tool/counting.h"
#include "tool/dump.h"
#include "tool/mappings.h"
#include "tool/options.h"
#include "tool/requests.h"
#include "tool/schedule.h"
#include "tool/signals.h"
#include "tool/syscalls.h"
#include "track/locate.h"
#include "track/timeline.h"
#include "vex/instrument.h"

static void start(void) {
    instrument_start();
    private_debug_root = VG_(libdir);
    clock_start();
    perf_names_start();
    options_finish();
    dump_start();
    threads_start();
    schedule_start();
    signals_start();
    syscalls_start();
    native_start(options.engine == ENGINE_NATIVE, options.code_cache_size);
    is_counting = options.counts_at_start;
    /* Counting that starts later must unwind, and by then the files may have changed. */
    if (is_counting && !CORE_IS_ONLY_LTO) core_symbols_put_off();
    if (CORE_IS_ONLY_LTO) VG_(umsg)
    ("Warning: Valgrind's core was built with link-time optimisation, so waiting times and the "
     "counts at some faults may be missing.\n");
    clock_is_running = options.has_timeline;
    timeline_turn(options.has_timeline);
}

static IRSB *translate(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                       const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                       IRType host_word) {
    (void)layout, (void)extents, (void)host, (void)guest_word, (void)host_word;
    native_notice_translation();
    return instrument(closure, in);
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

    VG_(basic_tool_funcs)(start, translate, finish);
    VG_(needs_command_line_options)(options_parse, options_print_usage, options_print_debug_usage);
    VG_(needs_client_requests)(handle_request);
    mappings_start();
    native_register();
}

VG_DETERMINE_INTERFACE_VERSION(register_tool)
