/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/options.h"

#include "base/text.h"
#include "cpu/cpu.h"
#include "sim/machine.h"
#include "tool/refusals.h"
#include "tool/run.h"
#include "tool/simulation.h"
#include "tool/system_time.h"
#include "tool/triggers.h"
#include "track/budget.h"
#include "track/timeline.h"

enum { MEBIBYTE = 1 << 20 };

Options options = {
    .out_file = "flamegrind.out.%p",
    .out_file_option = "--flamegrind-out-file",
    .counts_at_start = true,
    .dialect = {true, true, true, true, true},
    .engine = CPU_HAS_NATIVE_ENGINE ? ENGINE_NATIVE : ENGINE_VEX,
    .code_cache_size = 256 * MEBIBYTE,
};

static bool was_told_about_addresses, has_out_file, writes_for_callgrind, watches_heap;

static const char *value_of(const char *argument, const char *name) {
    size_t length = text_length(name);
    if (!text_starts(argument, name) || argument[length] != '=') return NULL;
    if (!argument[length + 1]) VG_(fmsg_bad_option)(argument, "Give a value after the '='.\n");
    return argument + length + 1;
}

static bool parse_text(const char *argument, const char *name, const char **text) {
    const char *value = value_of(argument, name);
    if (value) *text = value;
    return value != NULL;
}

static bool parse_switch(const char *argument, const char *name, bool *is_on) {
    const char *value = value_of(argument, name);
    if (!value) return false;
    *is_on = text_equal(value, "yes");
    if (!*is_on && !text_equal(value, "no")) VG_(fmsg_bad_option)(argument, "Say yes or no.\n");
    return true;
}

static bool parse_mebibytes(const char *argument, const char *name, size_t *bytes) {
    const char *value = value_of(argument, name);
    if (!value) return false;
    HChar *end;
    Long count = VG_(strtoll10)(value, &end);
    if (*end || count < 1 || count > MEBIBYTE || end - value > 10)
        VG_(fmsg_bad_option)(argument, "Give a whole number of MiB, from 1 to %d.\n", MEBIBYTE);
    *bytes = (size_t)count * MEBIBYTE;
    return true;
}

static bool parse_engine(const char *argument) {
    const char *value = value_of(argument, "--engine");
    if (!value) return false;
    options.engine = text_equal(value, engine_names[ENGINE_VEX]) ? ENGINE_VEX : ENGINE_NATIVE;
    if (!text_equal(value, engine_names[options.engine]))
        VG_(fmsg_bad_option)(argument, "Say native or vex.\n");
    return true;
}

static bool parse_trigger(const char *argument, const char *name, unsigned trigger) {
    const char *pattern = value_of(argument, name);
    if (pattern) triggers_add(name, pattern, trigger);
    if (pattern && trigger == TOGGLES_COLLECTION) threads_start_muted = true;
    if (pattern && trigger == STARTS_COLLECTION) first_thread_starts_muted = true;
    return pattern != NULL;
}

static bool parse_out_file(const char *argument, const char *name, bool is_for_callgrind) {
    if (!parse_text(argument, name, &options.out_file)) return false;
    options.out_file_option = name;
    writes_for_callgrind = is_for_callgrind;
    has_out_file = true;
    return true;
}

static bool parse_simulation(const char *argument) {
    return parse_switch(argument, "--cache-sim", &simulation.has_caches) ||
           parse_switch(argument, "--simulate-cache", &simulation.has_caches) ||
           parse_switch(argument, "--branch-sim", &simulation.has_branches) ||
           parse_switch(argument, "--cycles", &simulation.has_cycles) ||
           simulation_parse_geometry(argument);
}

/* What only benchmark harnesses are likely to ask for. */
static bool parse_for_harness(const char *argument) {
    const char *unit = value_of(argument, "--collect-systime");
    const char *object = value_of(argument, "--obj-skip");
    if (unit && !system_time_choose(unit))
        VG_(fmsg_bad_option)(argument, "Say no, yes, msec, usec or nsec.\n");
    if (object) triggers_skip_object(object);
    return unit || object || parse_trigger(argument, "--fn-skip", IS_SKIPPED) ||
           parse_switch(argument, "--dump-line", &options.dialect.has_lines) ||
           parse_switch(argument, "--as-callgrind", &options.poses_as_callgrind) ||
           asks_for_nothing(argument);
}

static bool parse_own(const char *argument) {
    Dialect *dialect = &options.dialect;
    bool collects;
    if (parse_switch(argument, "--collect-atstart", &collects)) {
        threads_start_muted = !collects;
        return true;
    }
    if (parse_switch(argument, "--heap", &watches_heap)) return true;
    if (parse_switch(argument, "--dump-instr", &dialect->has_addresses))
        return was_told_about_addresses = true;
    return parse_out_file(argument, "--flamegrind-out-file", false) ||
           parse_out_file(argument, "--callgrind-out-file", true) ||
           parse_mebibytes(argument, "--context-memory", &context_budget) ||
           parse_engine(argument) || parse_simulation(argument) ||
           parse_mebibytes(argument, "--code-cache", &options.code_cache_size) ||
           parse_switch(argument, "--timeline", &options.has_timeline) ||
           parse_mebibytes(argument, "--timeline-memory", &timeline.budget) ||
           parse_switch(argument, "--instr-atstart", &options.counts_at_start) ||
           parse_trigger(argument, "--toggle-collect", TOGGLES_COLLECTION) ||
           parse_trigger(argument, "--collect-within", STARTS_COLLECTION) ||
           parse_trigger(argument, "--zero-before", ZEROES_BEFORE) ||
           parse_trigger(argument, "--dump-before", DUMPS_BEFORE) ||
           parse_trigger(argument, "--dump-after", DUMPS_AFTER) ||
           parse_switch(argument, "--separate-threads", &options.separates_threads) ||
           parse_switch(argument, "--combine-dumps", &options.combines_dumps) ||
           parse_switch(argument, "--compress-strings", &dialect->compresses_names) ||
           parse_switch(argument, "--compress-pos", &dialect->compresses_positions) ||
           parse_for_harness(argument) || run_parse_option(argument);
}

/* Every tool reads .valgrindrc and VALGRIND_OPTS, which people fill for Memcheck. */
static bool is_for_any_tool(const char *argument) {
    for (Int i = 0; i < VG_(args_for_valgrind_noexecpass); i++)
        if (*(char **)VG_(indexXA)(VG_(args_for_valgrind), i) == argument) return true;
    return false;
}

Bool options_parse(const HChar *argument) {
    /* The core also offers options again while the program runs; none of these can change then. */
    if (VG_(Clo_Mode)() != cloP) return False;
    if (parse_own(argument) || is_for_any_tool(argument)) return True;
    refuse_callgrind_option(argument);
    return False;
}

void options_finish(void) {
    simulation_start();
    if (is_simulating()) options.engine = ENGINE_VEX;
    if (watches_heap) heap_watch();
    if (options.poses_as_callgrind && !has_out_file)
        parse_own("--callgrind-out-file=callgrind.out.%p");
    Dialect *dialect = &options.dialect;
    dialect->has_own_events = !writes_for_callgrind;
    if (writes_for_callgrind && !was_told_about_addresses) dialect->has_addresses = false;
    if (!dialect->has_addresses) dialect->has_lines = true;
}

void options_print_usage(void) {
    VG_(printf)
    ("    --flamegrind-out-file=<file>  name the profile; %%p is the process id and\n"
     "                              %%q{VAR} a variable's value [flamegrind.out.%%p]\n"
     "    --context-memory=<MiB>    shorten new stacks past this much memory [1024]\n"
     "    --engine=native|vex       run the program's own instructions, or VEX's\n"
     "                              slower translation of them [native]\n"
     "    --code-cache=<MiB>        the native engine's room for code [256]\n"
     "    --cycles=no|yes           estimate cycles, from both simulations below [no]\n"
     "    --heap=no|yes             record allocations, their bytes and the peak [no]\n"
     "    --timeline=no|yes         record calls, regions and marks in order [no]\n"
     "    --timeline-memory=<MiB>   merge the shortest calls to stay within this [8]\n"
     "    --collect-within=<function>  count the main thread only while it is in it\n"
     "\n"
     "  as in Callgrind; <function> may hold * and ?:\n"
     "    --cache-sim=no|yes        count accesses and cache misses, on VEX [no]\n"
     "    --I1=<size>,<ways>,<line>  the instruction cache, in bytes [32768,8,64]\n"
     "    --D1=<size>,<ways>,<line>  the data cache [32768,8,64]\n"
     "    --LL=<size>,<ways>,<line>  the last-level cache [8388608,16,64]\n"
     "    --branch-sim=no|yes       count branches and mispredictions, on VEX [no]\n"
     "    --instr-atstart=yes|no    count from the start, or wait to be told [yes]\n"
     "    --collect-atstart=yes|no  whether collection starts on [yes]\n"
     "    --toggle-collect=<function>  toggle collection while in it, and start off\n"
     "    --zero-before=<function>  forget the costs so far on entering it\n"
     "    --dump-before=<function>  write the costs so far on entering it\n"
     "    --dump-after=<function>   write the costs so far on leaving it\n"
     "    --separate-threads=no|yes  write a file for each thread [no]\n"
     "    --combine-dumps=no|yes    write all dumps into one file [no]\n"
     "    --dump-instr=yes|no       give the callgrind body addresses [yes]\n"
     "    --dump-line=yes|no        give it lines, as well as addresses [yes]\n"
     "    --fn-skip=<function>      there, charge this function's cost to its caller\n"
     "    --obj-skip=<path>         the same for every function of this file\n"
     "    --collect-systime=no|yes|msec|usec|nsec  count and time system calls [no]\n"
     "    --compress-strings=yes|no  number its repeated names [yes]\n"
     "    --compress-pos=yes|no     make its positions relative [yes]\n"
     "    --callgrind-out-file=<file>  name the profile, and write its body as\n"
     "                              Callgrind would: its events, --dump-instr=no\n");
}

void options_print_debug_usage(void) {
    VG_(printf)
    ("    --as-callgrind=no|yes     name files, and follow an exec, as Callgrind does\n"
     "    --run-id=<word>           what the profiles of this run have in common\n"
     "    --run-*=...               the others are how flamegrind, and the tool at an\n"
     "                              exec, hand a run on\n");
}
