/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cargo/cargo.h"

#include "cargo/join.h"
#include "cli/cargo_words.h"
#include "os/job.h"
#include "read/runs.h"
#include "util/path.h"
#include "util/text.h"

#include <ctype.h>
#include <errno.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

/* Cargo has said why, if it returns NULL. */
static char *find_workspace(const Strings *words) {
    Strings command = {0};
    array_push(&command, words->at[0]);
    if (*words->at[1] == '+') array_push(&command, words->at[1]);
    const char *rest[] = {"locate-project", "--workspace", "--message-format=plain",
                          "--manifest-path", cargo_option_value(words, "--manifest-path")};
    for (size_t i = 0; i < COUNT_OF(rest) - (rest[4] ? 0 : 2); i++) array_push(&command, rest[i]);
    array_push(&command, NULL);
    int status = 0;
    char *manifest = process_output((Program){command.at, .errors = stderr}, &status);
    if (!manifest) warning("cannot run %s: %s", words->at[0], strerror(errno));
    char *root = manifest && !status ? path_directory(manifest) : NULL;
    free(manifest);
    array_free(&command);
    return root;
}

/* It ignores itself, since a project with another target directory may not ignore this one. */
static bool make_directory(const char *directory, Error *error) {
    char *target = path_directory(directory), *ignore = format_string("%s/.gitignore", directory);
    mkdir(target, ACCESSPERMS);
    mkdir(directory, ACCESSPERMS);
    FILE *file = fopen(ignore, "we");
    bool made =
        (file && fputs("*\n", file) >= 0 && fclose(file) == 0) ||
        refuse(error, "cannot write in %s, where the profiles go: %s", directory, strerror(errno));
    free_each(target, ignore);
    return made;
}

/* Takes the name, and spells it as Cargo does. */
static void set_variable(Journal *journal, char *name, const char *value, bool overrules_user) {
    for (char *at = name; *at; at++) *at = *at == '-' ? '_' : (char)toupper((unsigned char)*at);
    if (overrules_user || !getenv(name)) {
        setenv(name, value, true);
        journal_add(journal, ENTRY_VARIABLE, name);
    }
    free(name);
}

static void configure_cargo(Journal *journal, const Strings *words) {
    const char *profiles[] = {"dev", "release", "test", "bench",
                              cargo_option_value(words, "--profile")};
    for (size_t i = 0; i < COUNT_OF(profiles) && profiles[i]; i++) {
        set_variable(journal, format_string("CARGO_PROFILE_%s_DEBUG", profiles[i]), "true", false);
        set_variable(journal, format_string("CARGO_PROFILE_%s_STRIP", profiles[i]), "false", true);
    }
    /* Cargo splits the runner at spaces, which our own path may have. */
    char *runner = format_string("/proc/%d/exe " CARGO_RUNNER_OPTION, getpid());
    struct utsname system;
    uname(&system);
    static const char *const libraries[] = {"gnu", "musl"};
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        set_variable(
            journal,
            format_string("CARGO_TARGET_%s-unknown-linux-%s_RUNNER", system.machine, libraries[i]),
            runner, true);
    free(runner);
}

static bool begin_journal(char *path, const char *directory, const Options *options,
                          char **arguments) {
    int descriptor = mkstemp(path);
    if (descriptor < 0) return false;
    close(descriptor);
    Journal journal = journal_open(path);
    char *here = getcwd(NULL, 0);
    if (!journal.file || !here) return false;
    for (; *arguments; arguments++) journal_add(&journal, ENTRY_ARGUMENT, *arguments);
    journal_add(&journal, ENTRY_START, here);
    journal_add(&journal, ENTRY_DIRECTORY, directory);
    set_variable(&journal, copy_string(JOURNAL_VARIABLE), path, true);
    configure_cargo(&journal, &options->operands);
    free(here);
    return journal_close(&journal);
}

/* Ctrl-C ends Cargo at once, while a runner may still be writing. Opening waits for it. */
static bool run_and_collect(const Options *options, const char *path, Strings *profiles,
                            int *status, Error *error) {
    Job job;
    if (!job_start(&job, options->operands.at, true))
        return refuse(error, "cannot run %s: %s", options->operands.at[0], strerror(errno));
    while (waitpid(job.program, status, WNOHANG) == 0) {
        job_follow_stop(&job);
        job_await_signal(&job, NULL);
    }
    job.program = 0;
    Journal journal = journal_open(path);
    job_end(&job);
    if (!journal.file)
        return refuse(error, "the list of profiles, %s, was removed during the run", path);
    journal_close(&journal);
    join_profiles(&journal, profiles);
    return profiles->count || *status ||
           refuse(error, "there is no profile: Cargo ran nothing, or only documentation tests, or "
                         "used the runner of another --target or of a --config");
}

bool cargo_run(const Options *options, char **arguments, Strings *profiles, int *status,
               Error *error) {
    *status = 0;
    char *root = find_workspace(&options->operands);
    if (!root) return refuse(error, "nothing was run; this needs Cargo, and a Cargo project");
    char *directory = format_string("%s/" CARGO_PROFILES, root),
         *path = format_string("%s/.flamegrind-journal-XXXXXX", directory);
    bool has_run = make_directory(directory, error) &&
                   (begin_journal(path, directory, options, arguments) ||
                    refuse(error, "cannot write %s: %s", path, strerror(errno))) &&
                   run_and_collect(options, path, profiles, status, error);
    unlink(path);
    free_each(root, directory, path);
    return has_run;
}
