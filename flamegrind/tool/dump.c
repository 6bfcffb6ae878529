/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/dump.h"

#include "base/text.h"
#include "config.h"
#include "core/clock.h"
#include "core/text.h"
#include "tool/destination.h"
#include "tool/options.h"
#include "tool/threads.h"
#include "tool/triggers.h"
#include "track/budget.h"
#include "track/timeline.h"

enum { EXIT_CANNOT_WRITE = 2 };

static struct {
    char *path, *latest_file, *command;
    unsigned dumps;
    uint64_t combined_size; /* of the dumps so far, where they share a file */
    uint64_t wall, cpu;     /* when this stretch began */
    uint64_t start_ticks, instructions;
    bool has_failed;
    NoteList notes;
} run;

static void begin_process(bool is_first_program) {
    run.path = destination_choose(is_first_program);
    run.dumps = 0;
    run.combined_size = run.instructions = 0;
    run.start_ticks = host_ticks();
    run.wall = wall_microseconds();
    run.cpu = 0;
    run.has_failed = false;
    run.notes.count = 0;
}

static void pass_on_to_programs(const char *option, const char *value) {
    char *argument = format_text("%s=%s", option, value);
    VG_(addToXA)(VG_(args_for_valgrind), &argument);
}

void dump_start(void) {
    begin_process(!options.first_directory);
    int error = destination_check(run.path);
    if (error) {
        VG_(fmsg)
        ("cannot write the profile %s: %s. Name another place with %s=FILE.\n", run.path,
         destination_error(error), options.out_file_option);
        VG_(exit)(EXIT_CANNOT_WRITE);
    }
    run.command = format_text("%s", VG_(args_the_exename));
    for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_client)); i++) {
        char *shorter = run.command;
        run.command =
            format_text("%s %s", shorter, *(char **)VG_(indexXA)(VG_(args_for_client), i));
        VG_(free)(shorter);
    }
    if (!options.run_id) {
        options.run_id = format_text("%d-%llx", VG_(getpid)(), (ULong)run.start_ticks);
        pass_on_to_programs("--run-id", options.run_id);
    }
}

void dump_restart_in_child(void) {
    VG_(free)(run.path);
    begin_process(false);
    char parent[LONGEST_NUMBER];
    VG_(sprintf)(parent, "%d", VG_(getppid)());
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

static Part prepare_part(const char *reason) {
    threads_catch_up();
    regions_catch_up();
    timeline_catch_up();
    dump_note("engine", engine_names[running_engine]);
    if (context_budget_was_reached) {
        char mebibytes[LONGEST_NUMBER];
        VG_(sprintf)(mebibytes, "%lu", (UWord)context_budget >> 20);
        dump_note("budget", mebibytes);
    }
    return (Part){.dialect = options.dialect,
                  .creator = PACKAGE_TARNAME "-" PACKAGE_VERSION,
                  .command = run.command,
                  .run = options.run_id,
                  .trigger = reason,
                  .pid = (uint32_t)VG_(getpid)(),
                  .number = run.dumps + 1,
                  .is_first = true,
                  .has_regions = true,
                  .wall = wall_microseconds() - run.wall,
                  .cpu = cpu_microseconds() - run.cpu,
                  .start_ticks = run.start_ticks,
                  .notes = run.notes};
}

static void choose_file(const Part *part, bool is_last) {
    char dump[LONGEST_NUMBER] = "", thread[LONGEST_NUMBER] = "";
    if (!options.combines_dumps && !destination_is_special(run.path)) {
        if (!is_last) VG_(sprintf)(dump, ".%u", part->number);
        if (part->thread) VG_(sprintf)(thread, "-%02u", part->thread->number);
    }
    if (run.latest_file) VG_(free)(run.latest_file);
    run.latest_file = format_text("%s%s%s", run.path, dump, thread);
}

/* `done` has the sum so far, and where the next part goes if dumps share a file. */
static bool write_file(Part *part, bool is_last, Written *done) {
    choose_file(part, is_last);
    uint64_t kept = options.combines_dumps ? done->file_size : 0;
    part->is_first = !kept;
    Written written = destination_write(run.latest_file, kept, part);
    if (written.error) {
        VG_(fmsg)
        ("cannot write the profile %s: %s. Make room, or name another place with %s=FILE.\n",
         run.latest_file, destination_error(written.error), options.out_file_option);
        run.has_failed = true;
        return false;
    }
    done->file_size = written.file_size;
    cost_add(&done->total, &written.total);
    return true;
}

static bool write_files(Part part, const Thread *only, bool is_last, Written *done) {
    *done = (Written){.file_size = run.combined_size};
    if (!options.separates_threads) return write_file(&part, is_last, done);
    for (size_t i = 0; i < known_threads.count; i++) {
        part.thread = known_threads.items[i];
        if (only && part.thread != only) continue;
        if (!write_file(&part, is_last, done)) return false;
        part.has_regions = false;
        part.wall = part.cpu = 0;
    }
    return true;
}

void dump_zero(Thread *thread) {
    threads_catch_up();
    for (size_t i = 0; i < known_threads.count; i++)
        if (!thread || !options.separates_threads || known_threads.items[i] == thread)
            tree_zero(known_threads.items[i]->tree);
    regions_zero();
    timeline_zero();
    run.wall = wall_microseconds();
    run.cpu = cpu_microseconds();
}

const char *dump_stretch(Thread *thread, const char *reason) {
    Written done;
    if (!write_files(prepare_part(reason), thread, false, &done)) return NULL;
    run.dumps++;
    run.combined_size = done.file_size;
    run.instructions += done.total.of[EVENT_INSTRUCTIONS];
    dump_zero(thread);
    return run.latest_file;
}

int dump_snapshot(const char *path) {
    Part part = prepare_part("Snapshot");
    return destination_write(path, 0, &part).error;
}

void dump_before_exec(const char *program, bool is_followed) {
    if (!options.first_directory) {
        options.first_directory = VG_(get_startup_wd)() ? VG_(get_startup_wd)() : "/";
        pass_on_to_programs("--run-began-in", options.first_directory);
    }
    Part part = prepare_part("exec");
    /* Not a lasting note, as the exec may fail. */
    *LIST_ADD(run.notes) = (Note){is_followed ? "exec-followed" : "exec-unfollowed", program};
    part.notes = run.notes;
    run.notes.count--;
    Written done;
    if (!write_files(part, NULL, true, &done) || run.has_failed) VG_(exit)(EXIT_CANNOT_WRITE);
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
    triggers_report_unmatched(&run.notes);
    Written done;
    if (!write_files(prepare_part("Program termination"), NULL, true, &done) || run.has_failed)
        VG_(exit)(EXIT_CANNOT_WRITE);
    if (VG_(clo_verbosity) == 0) return;
    warn_of_regions();
    say_where(run.instructions + done.total.of[EVENT_INSTRUCTIONS]);
}

const char *dump_command(void) {
    return run.command;
}

unsigned dump_count(void) {
    return run.dumps;
}
