/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/dump.h"

#include "base/text.h"
#include "config.h"
#include "core/clock.h"
#include "core/text.h"
#include "cpu/cpu.h"
#include "sim/machine.h"
#include "tool/children.h"
#include "tool/destination.h"
#include "tool/ending.h"
#include "tool/log.h"
#include "tool/naming.h"
#include "tool/options.h"
#include "tool/recording.h"
#include "tool/run.h"
#include "tool/simulation.h"
#include "tool/store.h"
#include "tool/threads.h"
#include "tool/triggers.h"
#include "track/budget.h"
#include "track/timeline.h"

typedef enum Occasion { ON_DUMP, ON_EXEC, ON_EXIT } Occasion;

static struct {
    char *path, *latest_file, *command;
    unsigned dumps;
    uint64_t combined_size; /* of the dumps so far, where they share a file */
    uint64_t wall, cpu;     /* when this stretch began */
    uint64_t start_ticks, origin;
    Cost dumped;
    Int pid;
    bool is_forked, has_failed;
    NoteList notes;
} run;

static void begin_process(bool is_first_program) {
    run.path = is_first_program ? name_first_program() : name_later_program();
    run.pid = VG_(getpid)();
    run.dumps = 0;
    run.combined_size = 0;
    run.dumped = (Cost){0};
    run.start_ticks = host_ticks();
    run.wall = run.origin = wall_microseconds();
    run.cpu = 0;
    run.has_failed = false;
    run.notes.count = 0;
    if (this_run.launch_note) dump_note(this_run.launch_note, "-");
}

void dump_start(void) {
    begin_process(run_start());
    children_reset_clock();
    log_start();
    VG_(atfork)(NULL, recording_notice_fork, NULL);
    run.command = format_text("%s", VG_(args_the_exename));
    for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_client)); i++) {
        char *shorter = run.command;
        run.command =
            format_text("%s %s", shorter, *(char **)VG_(indexXA)(VG_(args_for_client), i));
        VG_(free)(shorter);
    }
}

void dump_restart_in_child(void) {
    char parent[LONGEST_NUMBER];
    VG_(sprintf)(parent, "%d", run.pid);
    VG_(free)(run.path);
    begin_process(false);
    run.is_forked = true;
    children_forget();
    log_follow_standard_error();
    dump_note("forked", parent);
    for (size_t i = 0; i < all_regions.count; i++) all_regions.items[i]->elapsed = 0;
    regions_zero();
    timeline_zero();
}

void dump_note(const char *kind, const char *text) {
    text = text_intern(text);
    for (size_t i = 0; i < run.notes.count; i++)
        if (run.notes.items[i].text == text && text_equal(run.notes.items[i].kind, kind)) return;
    *LIST_ADD(run.notes) = (Note){kind, text};
}

static const char *last_name(const char *path) {
    const char *slash = VG_(strrchr)(path, '/');
    return slash ? slash + 1 : path;
}

enum { NOTE_OF_FILE };

/* A reader looks for the first ones near the top of the file. */
static NoteList notes_for(const char *ending) {
    NoteList notes = {0};
    *LIST_ADD(notes) = (Note){"file", ""};
    *LIST_ADD(notes) = (Note){"run-name", last_name(this_run.name)};
    *LIST_ADD(notes) = (Note){"ended", ending};
    for (size_t i = 0; i < run.notes.count; i++) *LIST_ADD(notes) = run.notes.items[i];
    if (heap_is_watched()) {
        static char coverage[2 * LONGEST_NUMBER];
        VG_(sprintf)
        (coverage, "%d %llu", heap_coverage.saw_allocator, (ULong)heap_coverage.mapped_outside);
        *LIST_ADD(notes) = (Note){"heap", coverage};
    }
    recording_add_notes(&notes);
    return notes;
}

/* The caller releases its notes. */
static Part prepare_part(const char *reason, const char *ending) {
    threads_catch_up();
    heap_catch_up();
    regions_catch_up();
    timeline_catch_up();
    dump_note("architecture", CPU_NAME);
    dump_note("engine", engine_names[running_engine]);
    if (simulation.has_caches) dump_note("caches", simulation_geometry());
    if (context_budget_was_reached) {
        char mebibytes[LONGEST_NUMBER];
        VG_(sprintf)(mebibytes, "%lu", (UWord)context_budget >> 20);
        dump_note("budget", mebibytes);
    }
    return (Part){.dialect = options.dialect,
                  .creator = PACKAGE_TARNAME "-" PACKAGE_VERSION,
                  .command = run.command,
                  .run = this_run.id,
                  .trigger = reason,
                  .descriptions = simulation_descriptions(),
                  .pid = (uint32_t)VG_(getpid)(),
                  .number = run.dumps + 1,
                  .is_first = true,
                  .has_regions = true,
                  .wall = wall_microseconds() - run.wall,
                  .cpu = cpu_microseconds() - run.cpu,
                  .start_ticks = run.start_ticks,
                  .origin = run.origin,
                  .notes = notes_for(ending),
                  .last_note = cpu_used_note};
}

static void choose_file(const Part *part, bool is_last) {
    char dump[LONGEST_NUMBER] = "", thread[LONGEST_NUMBER] = "";
    if (!options.combines_dumps && !is_special_file(run.path)) {
        if (!is_last) VG_(sprintf)(dump, ".%u", part->number);
        if (part->thread) VG_(sprintf)(thread, "-%02u", part->thread->number);
    }
    if (run.latest_file) VG_(free)(run.latest_file);
    run.latest_file = format_text("%s%s%s", run.path, dump, thread);
}

/* Dumps and recordings were asked for, and the run is over when its first process exits. The rest
 * must wait. */
static Written send(const Part *part, Occasion occasion, uint64_t kept) {
    if (kept || occasion == ON_DUMP || recording_is_on() ||
        (occasion == ON_EXIT && run_ends_here()))
        return destination_write(run.latest_file, kept, part);
    bool is_prelude = occasion == ON_EXEC && run.is_forked && !run.dumps;
    return destination_defer(run.latest_file, is_prelude ? SPOOL_PRELUDE : SPOOL_PROFILE, part);
}

/* `done` has the sum so far, and where the next part goes if dumps share a file. */
static bool write_file(Part *part, Occasion occasion, Written *done) {
    choose_file(part, occasion != ON_DUMP);
    uint64_t kept = options.combines_dumps ? done->file_size : 0;
    part->is_first = !kept;
    part->notes.items[NOTE_OF_FILE].text = last_name(run.latest_file);
    /* Threads that share a file follow each other into it, so it cannot wait. */
    bool is_shared = options.combines_dumps && options.separates_threads;
    Written written = send(part, is_shared ? ON_DUMP : occasion, kept);
    if (written.error) {
        destination_complain(run.latest_file, written.error);
        run.has_failed = true;
        return false;
    }
    done->file_size = written.file_size;
    cost_add(&done->total, &written.total);
    return true;
}

/* Releases the part's notes. */
static bool write_files(Part part, const Thread *only, Occasion occasion, Written *done) {
    *done = (Written){.file_size = run.combined_size};
    if (occasion != ON_DUMP) children_add_notes(&part.notes);
    bool is_whole = options.separates_threads || write_file(&part, occasion, done);
    for (size_t i = 0; options.separates_threads && is_whole && i < known_threads.count; i++) {
        part.thread = known_threads.items[i];
        if (only && part.thread != only) continue;
        is_whole = write_file(&part, occasion, done);
        part.has_regions = false;
        part.wall = part.cpu = 0;
    }
    LIST_RELEASE(part.notes);
    return is_whole;
}

void dump_zero(Thread *thread) {
    threads_catch_up();
    for (size_t i = 0; i < known_threads.count; i++) {
        if (thread && options.separates_threads && known_threads.items[i] != thread) continue;
        tree_zero(known_threads.items[i]->tree);
        heap_zero(known_threads.items[i]);
    }
    regions_zero();
    timeline_zero();
    recording_notice_cut("zero");
    run.wall = wall_microseconds();
    run.cpu = cpu_microseconds();
}

const char *dump_stretch(Thread *thread, const char *reason) {
    Written done;
    if (!write_files(prepare_part(reason, "running"), thread, ON_DUMP, &done)) return NULL;
    run.dumps++;
    run.combined_size = done.file_size;
    cost_add(&run.dumped, &done.total);
    dump_zero(thread);
    recording_notice_cut("dump");
    return run.latest_file;
}

int dump_snapshot(const char *path) {
    Part part = prepare_part("Snapshot", "running");
    part.notes.items[NOTE_OF_FILE].text = "-";
    int error = destination_write(path, 0, &part).error;
    LIST_RELEASE(part.notes);
    return error;
}

void dump_before_exec(const char *program, const char *command, bool is_followed) {
    /* Callgrind writes nothing here, and the next program takes this one's name. */
    if (options.poses_as_callgrind && !run.dumps) {
        this_run.serial = 0;
        return;
    }
    char *ending = format_text("exec %s", command);
    Part part = prepare_part("exec", ending);
    *LIST_ADD(part.notes) = (Note){is_followed ? "exec-followed" : "exec-unfollowed", program};
    write_files(part, NULL, ON_EXEC, &(Written){0});
    VG_(free)(ending);
}

static void say_where(uint64_t instructions) {
    const char *here = VG_(get_startup_wd)(), *name = run.path;
    size_t length = here ? text_length(here) : 0;
    if (here && text_starts(name, here) && name[length] == '/') name += length + 1;
    bool has_several = options.separates_threads || run.dumps;
    const char *others = has_several && !options.combines_dumps ? "*" : "";
    const char *quote = VG_(strpbrk)(name, " \t\"$&();<>|*?[]\\`") ? "'" : "";
    VG_(umsg)("Instructions: %'llu\n", (ULong)instructions);
    VG_(umsg)("Profile:      %s%s\n", name, others);
    VG_(umsg)("Read it with: flamegrind_annotate %s%s%s%s\n", quote, name, quote, others);
}

static void warn_of_regions(void) {
    for (size_t i = 0; i < all_regions.count; i++) {
        const Region *region = all_regions.items[i];
        if (region->had_unmatched_end) VG_(umsg)
        ("Warning: region \"%s\" was ended while it was not open.\n", printable(region->name));
        if (region->was_left_open) VG_(umsg)
        ("Warning: region \"%s\" was left open; it ends with its thread.\n",
         printable(region->name));
    }
}

void dump_at_exit(void) {
    if (!run.is_forked) triggers_report_unmatched(&run.notes); /* else the parent says so */
    Written done;
    write_files(prepare_part("Program termination", ending_in_words()), NULL, ON_EXIT, &done);
    if (run.has_failed && run_ends_here()) VG_(exit)(EXIT_CANNOT_WRITE);
    if (run.has_failed || VG_(clo_verbosity) == 0) return;
    warn_of_regions();
    cost_add(&done.total, &run.dumped);
    if (is_simulating() || options.poses_as_callgrind) {
        say_callgrind_totals(&done.total, options.dialect);
        VG_(umsg)("\n");
    }
    say_where(done.total.of[EVENT_INSTRUCTIONS]);
}

const char *dump_command(void) {
    return run.command;
}

const char *dump_last_path(void) {
    return run.path;
}

unsigned dump_count(void) {
    return run.dumps;
}
