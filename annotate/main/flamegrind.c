/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cargo/cargo.h"
#include "cli/present.h"
#include "launch/launch.h"
#include "os/installation.h"
#include "read/read.h"
#include "read/runs.h"
#include "sample/sample.h"
#include "symbolise/write_seal.h"

#include "util/path.h"
#include "util/text.h"

#include <elf.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int print_libdir(void) {
    const char *libdir = installation_libdir();
    if (!libdir) return EXIT_BAD_INPUT;
    puts(libdir);
    fflush(stdout);
    installation_check_valgrind();
    return 0;
}

static _Noreturn void run_as_callgrind(char **command) {
    if (!*command || **command == '-')
        fail("--as-callgrind takes only a command, as in: flamegrind --as-callgrind cargo bench");
    const char *libdir = installation_libdir(), *path = getenv("PATH");
    if (!libdir || !installation_check_valgrind()) fail("nothing was run");
    setenv("PATH",
           format_string("%s/" STAND_IN_DIRECTORY ":%s", libdir, path ? path : "/usr/bin:/bin"),
           true);
    execvp(*command, command);
    fail("cannot run %s: %s", *command, strerror(errno));
}

/* The program may be named by a path or found on PATH, and may be another's argument. */
static void refuse_to_replace_program(const char *option, const char *path) {
    char start[SELFMAG] = "";
    struct stat status;
    FILE *file =
        path && stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file) return;
    bool is_program = fread(start, sizeof start, 1, file) == 1 &&
                      (memcmp(start, ELFMAG, SELFMAG) == 0 || memcmp(start, "#!", 2) == 0);
    fclose(file);
    if (is_program) fail("%s would overwrite the program %s; choose another name", option, path);
}

/* A run may take hours, and must not end in the news that its base is no profile. */
static void check_base(const Options *options) {
    Strings files = whole_runs(&options->report.diff);
    Error error;
    bool can_be_read_twice = true;
    array_each(file, &files) {
        struct stat status;
        if (stat(*file, &status) == 0 && S_ISFIFO(status.st_mode)) can_be_read_twice = false;
    }
    const Profile *base =
        can_be_read_twice ? read_profiles(&files, options->report.filters.event, &error) : NULL;
    if (can_be_read_twice && !base) fail("%s", error.text);
    if (base) profile_free(base);
    array_each(file, &files) {
        if (options->out_file && same_file(*file, options->out_file))
            fail("this run would overwrite its base, %s; choose another --flamegrind-out-file",
                 *file);
    }
    array_free(&files);
}

static void check_usage(const Options *options) {
    if (options->attach >= 0 && options->operands.count)
        fail("--attach samples a running process, so it takes no program; to start one, use "
             "--sample");
    if (options->attach < 0 && !options->operands.count)
        fail("name a program to profile, as in: flamegrind ./app; --help lists the options");
    refuse_to_replace_program("--flamegrind-out-file", options->out_file);
    refuse_to_replace_program("-o", options->report.output);
    if (options->runs_cargo && compares_directories(options)) {
        if (!options->out_file || !strstr(base_name(options->out_file), "%t"))
            fail("to compare with a directory, add --flamegrind-out-file=NEW-DIRECTORY/%%t");
    } else if (options->report.diff.count) {
        check_base(options);
    }
    check_destination(
        options, &(Strings){(const char *[]){options->out_file}, options->out_file != NULL, 0});
}

static int report(Options *options, const Strings *paths) {
    static const Profile *profile; /* never freed: exiting is quicker */
    profile = load_or_fail(paths, options);
    write_seals(profile, options->no_seal_source ? NULL : &options->report.sources);
    if (options->quiet && !options->view_chosen) return 0;
    if (isatty(STDERR_FILENO)) fputc('\n', stderr); /* the program may have left a row unfinished */
    if (!options->quiet && paths->count == 1) warning("recorded %s", paths->at[0]);
    if (!options->quiet && paths->count > 1)
        warning("recorded %s and %zu more", paths->at[0], paths->count - 1);
    options->report.implied_profiles = !options->out_file;
    if (!compares_directories(options)) return present(profile, options, stderr);
    static char *directory;
    directory = path_directory(options->out_file);
    return present_directories(directory, paths, options, stderr);
}

int main(int argc, char **argv) {
    static Options options;
    static Strings paths;
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    if (argc > 1 && strcmp(argv[1], CARGO_RUNNER_OPTION) == 0) return cargo_runner(argv + 2);
    if (argc > 1 && strcmp(argv[1], "--as-callgrind") == 0)
        run_as_callgrind(argv + 2 + (argc > 2 && strcmp(argv[2], "--") == 0));
    options = options_parse(COMMAND_LAUNCHER, argc, argv);
    if (options.as_callgrind) run_as_callgrind((char *[]){NULL});
    if (options.libdir) return print_libdir();
    if (options.doctor) return installation_doctor();
    check_usage(&options);
    int ended;
    Error error;
    bool samples = options.sample || options.attach >= 0;
    bool recorded = options.runs_cargo
                        ? cargo_run(&options, argv, &paths, &ended, &error)
                        : (samples ? sample_run : launch_run)(&options, &paths, &ended, &error);
    if (ended) fail_with_status(launch_exit_code(ended));
    if (!recorded) fail("%s", error.text);
    signal(SIGPIPE, SIG_IGN); /* a reader that has seen enough must not change the status */
    int status = 0;
    if (paths.count)
        status = report(&options, &paths);
    else if (WIFSIGNALED(ended) && WTERMSIG(ended) == SIGKILL)
        warning("the run was killed by SIGKILL, which leaves no profile; the kernel sends that "
                "when memory runs out, or at a hard limit on CPU time");
    else if (!ended || WIFSIGNALED(ended))
        warning("the run left no profile to report on");
    if (ended) return launch_end_like(ended);
    return paths.count ? status : EXIT_BAD_INPUT;
}
