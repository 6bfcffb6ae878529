/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/present.h"
#include "launch/launch.h"
#include "os/installation.h"
#include "sample/sample.h"
#include "symbolise/write_seal.h"

#include "util/path.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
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

static void check_usage(const Options *options) {
    if (options->attach >= 0 && options->operands.count)
        fail("--attach samples a running process, so it takes no program; to start one, use "
             "--sample");
    if (options->attach < 0 && !options->operands.count)
        fail("name a program to profile, as in: flamegrind ./app; --help lists the options");
    array_each(base, &options->report.diff) {
        if (access(*base, R_OK)) fail("%s: cannot open it: %s", *base, strerror(errno));
        if (options->out_file && same_file(*base, options->out_file))
            fail("this run would overwrite its base, %s; choose another --flamegrind-out-file",
                 *base);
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
    return present(profile, options, stderr);
}

int main(int argc, char **argv) {
    static Options options;
    static Strings paths;
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    options = options_parse(COMMAND_LAUNCHER, argc, argv);
    if (options.libdir) return print_libdir();
    if (options.doctor) return installation_doctor();
    check_usage(&options);
    int ended;
    Error error;
    bool samples = options.sample || options.attach >= 0;
    bool recorded = (samples ? sample_run : launch_run)(&options, &paths, &ended, &error);
    if (ended) fail_with_status(launch_exit_code(ended));
    if (!recorded) fail("%s", error.text);
    signal(SIGPIPE, SIG_IGN); /* a reader that has seen enough must not change the status */
    int status = 0;
    if (paths.count)
        status = report(&options, &paths);
    else if (!ended || WIFSIGNALED(ended))
        warning("the run left no profile to report on");
    if (ended) return launch_end_like(ended);
    return paths.count ? status : EXIT_BAD_INPUT;
}
