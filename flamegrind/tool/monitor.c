/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The commands that vgdb, and through it flamegrind_control, can give. docs/live.md lists them. */
#include "tool/requests.h"

#include "base/text.h"
#include "core/text.h"
#include "tool/counting.h"
#include "tool/destination.h"
#include "tool/dump.h"
#include "tool/options.h"
#include "tool/recording.h"
#include "tool/threads.h"
#include "track/budget.h"
#include "track/timeline.h"

enum { MOST_FRAMES = 256 };

/* Each returns NULL, or what went wrong. */
typedef const char *Command(const char *argument);

static const char *yes_or_no(bool value) {
    return value ? "yes" : "no";
}

static const char *show_status(const char *argument) {
    (void)argument;
    ULong instructions = 0, contexts = 0, threads = 0;
    for (size_t i = 0; i < known_threads.count; i++) {
        instructions += tree_instructions(known_threads.items[i]->tree);
        contexts += known_threads.items[i]->tree->contexts.count;
        threads += !known_threads.items[i]->is_finished;
    }
    VG_(gdb_printf)("pid %d\ncommand %s\n", VG_(getpid)(), printable(dump_command()));
    VG_(gdb_printf)
    ("counting %s\ntimeline %s\nrecording %s\n", yes_or_no(is_counting), yes_or_no(timeline.is_on),
     yes_or_no(recording_is_on()));
    VG_(gdb_printf)
    ("instructions %llu\nthreads %llu\ncontexts %llu\nmemory %llu\ndumps %u\n", instructions,
     threads, contexts, (ULong)context_memory, dump_count());
    return NULL;
}

static const char *show_files(const char *argument) {
    (void)argument;
    VG_(gdb_printf)("last %s\n", printable(dump_last_path()));
    VG_(gdb_printf)("separate-threads %s\n", yes_or_no(options.separates_threads));
    VG_(gdb_printf)("combine-dumps %s\n", yes_or_no(options.combines_dumps));
    return NULL;
}

typedef struct ShownFrame {
    const Function *function;
    int64_t offset;
    unsigned repeats;
} ShownFrame;

static LIST(ShownFrame) shown;

static void add_frame(const Function *function, Address ip) {
    if (!function || function->is_stub) return;
    int64_t offset = (int64_t)(ip - function_start(function));
    ShownFrame *last = shown.count ? &shown.items[shown.count - 1] : NULL;
    if (last && last->function == function && last->offset == offset) {
        last->repeats++;
    } else if (shown.count <= MOST_FRAMES) {
        function_will_run(function, offset, offset + 1);
        *LIST_ADD(shown) = (ShownFrame){function, offset, 1};
    }
}

static void add_shadow_frames(const Thread *thread, Address ip) {
    add_frame(thread->registers.context->function, ip);
    for (const Stack *stack = thread->stack; stack; stack = stack->interrupted) {
        if (stack != thread->stack) add_frame(stack->context->function, stack->ip);
        const Frame *top = stack == thread->stack ? shadow_top(thread) : stack->top;
        for (; top > stack->frames; top--)
            if (frame_return_address(top))
                add_frame(top->caller->function, frame_return_address(top) - 1);
    }
}

static void add_unwound_frames(ThreadId tid, Address ip) {
    add_frame(function_at(ip, NULL, APPROACH_FALL), ip);
    const Caller *callers;
    size_t count = thread_unwind(tid, ip, &callers);
    for (size_t i = 0; i < count; i++)
        add_frame(callers[i].function,
                  function_start(callers[i].function) + (Address)callers[i].offset);
}

static void show_frames(void) {
    for (size_t i = 0; i < shown.count && i < MOST_FRAMES; i++) {
        const ShownFrame *frame = &shown.items[i];
        const LineRow *row = function_line(frame->function, frame->offset);
        VG_(gdb_printf)
        ("frame %u %u %s\t", frame->repeats, row ? row->line : 0,
         row ? printable(row->file->path) : "");
        VG_(gdb_printf)("%s\n", printable(host_demangle(function_symbol(frame->function))));
    }
    if (shown.count > MOST_FRAMES) VG_(gdb_printf)("frame 1 0 \t[more frames]\n");
}

static const char *show_stacks(const char *argument) {
    (void)argument;
    threads_catch_up();
    for (ThreadId tid = 1; tid < VG_N_THREADS; tid++) {
        const Thread *thread = thread_of(tid);
        if (!thread) continue;
        VG_(gdb_printf)
        ("thread %u %s %s\n", thread->number, thread_is_blocked(tid) ? "blocked" : "running",
         printable(thread->name));
        shown.count = 0;
        if (thread->stack)
            add_shadow_frames(thread, VG_(get_IP)(tid));
        else
            add_unwound_frames(tid, VG_(get_IP)(tid));
        show_frames();
    }
    return NULL;
}

static const char *dump(const char *label) {
    char *reason = format_text("dump%s%s", *label ? " " : "", label);
    const char *file = dump_stretch(NULL, reason);
    VG_(free)(reason);
    if (!file) return "the profile cannot be written; the program's standard error says why";
    VG_(gdb_printf)("file %s\n", printable(file));
    return NULL;
}

static const char *snapshot(const char *path) {
    if (*path != '/') return "give an absolute path";
    int error = dump_snapshot(path);
    return error ? destination_error(error) : NULL;
}

static const char *zero(const char *argument) {
    (void)argument;
    dump_zero(NULL);
    return NULL;
}

static const char *start(const char *argument) {
    (void)argument;
    counting_turn(true);
    return NULL;
}

static const char *stop(const char *argument) {
    (void)argument;
    counting_turn(false);
    return NULL;
}

static bool has_costs(void) {
    for (size_t i = 0; i < known_threads.count; i++)
        if (tree_instructions(known_threads.items[i]->tree)) return true;
    return false;
}

static const char *record(const char *argument) {
    (void)argument;
    if (recording_is_on()) return "a recording is under way already";
    const char *error = is_counting || has_costs() ? dump("before recording") : zero("");
    if (!error) recording_begin();
    return error;
}

static const char *finish(const char *argument) {
    (void)argument;
    if (!recording_is_on()) return "no recording is under way";
    const char *error = dump("recording");
    if (!error) recording_end();
    return error;
}

static const struct {
    const char *name, *argument, *purpose;
    Command *run;
} commands[] = {
    {"status", "", "say what the run is doing", show_status},
    {"files", "", "say where the last profile will go", show_files},
    {"stack", "", "show each thread's stack", show_stacks},
    {"dump", "[LABEL]", "write the costs since the last dump, and zero them", dump},
    {"snapshot", "PATH", "write the same costs to PATH, and keep them", snapshot},
    {"zero", "", "forget the costs since the last dump", zero},
    {"start", "", "start counting", start},
    {"stop", "", "stop counting", stop},
    {"record", "", "dump, then count with a timeline", record},
    {"finish", "", "dump the recording, and go on as before it", finish},
};

bool handle_monitor_command(const char *line) {
    size_t length = text_span(line, ' ');
    bool wants_help = text_starts(line, "help");
    if (wants_help) VG_(gdb_printf)("flamegrind monitor commands:\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (wants_help) VG_(gdb_printf)
        ("  %-8s %-7s  %s\n", commands[i].name, commands[i].argument, commands[i].purpose);
        if (text_length(commands[i].name) != length || !text_starts(line, commands[i].name))
            continue;
        const char *error = commands[i].run(line[length] ? line + length + 1 : "");
        VG_(gdb_printf)("%s%s\n", error ? "error " : "ok", error ? error : "");
        return true;
    }
    return wants_help;
}
