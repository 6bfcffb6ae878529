/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/output.h"

#include "util/path.h"
#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

static ARRAY(char *) temporaries;
static pid_t owner;

static void remove_temporaries(void) {
    if (getpid() != owner) return;
    array_each(path, &temporaries) unlink(*path);
}

static void remove_and_die(int number) {
    remove_temporaries();
    signal(number, SIG_DFL);
    raise(number);
}

static void let_write_fail(int number) {
    (void)number;
}

/* Unlike SIG_IGN, a handler does not pass to the programs that we start. */
static void catch_if_default(int number, void (*handler)(int)) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_DFL)
        signal(number, handler);
}

static void watch_for_the_end(void) {
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGABRT};
    atexit(remove_temporaries);
    for (size_t i = 0; i < COUNT_OF(fatal); i++) catch_if_default(fatal[i], remove_and_die);
}

static int make_temporary(char *template) {
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    if (!owner) watch_for_the_end();
    if (owner != getpid()) temporaries.count = 0;
    owner = getpid();
    int file = mkostemp(template, O_CLOEXEC);
    if (file >= 0) array_push(&temporaries, template);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return file;
}

static FILE *open_temporary(Output *output, mode_t mode) {
    char *directory = path_directory(output->target);
    output->temporary = format_string("%s/.flamegrind-XXXXXX", directory);
    free(directory);
    int file = make_temporary(output->temporary);
    if (file < 0) return NULL;
    fchmod(file, mode);
    return fdopen(file, "w");
}

static mode_t usual_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static void forget(Output *output) {
    for (size_t i = 0; i < temporaries.count; i++)
        if (temporaries.at[i] == output->temporary)
            temporaries.at[i] = temporaries.at[--temporaries.count];
    free(output->temporary);
    free(output->target);
}

bool output_begin(Output *output, const char *path, Error *error) {
    catch_if_default(SIGXFSZ, let_write_fail);
    *output = (Output){.file = stdout, .path = "standard output"};
    if (!path || strcmp(path, "-") == 0) return true;
    *output = (Output){.path = path};
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if ((exists && !S_ISREG(status.st_mode)) || starts_with(path, "/dev/std") ||
        starts_with(path, "/dev/fd/")) {
        output->file = fopen(path, "ae");
    } else if (!exists || access(path, W_OK) == 0) {
        output->target = exists ? realpath(path, NULL) : NULL;
        if (!output->target) output->target = copy_string(path);
        output->file = open_temporary(output, exists ? status.st_mode & 0777 : usual_mode());
    }
    if (output->file) return true;
    refuse(error, "%s: cannot write it: %s", path, strerror(errno));
    forget(output);
    return false;
}

bool output_finish(Output *output, Error *error) {
    errno = 0;
    bool failed = fflush(output->file) || ferror(output->file);
    /* A stream forgets why an earlier write failed; another fails for the same reason. */
    if (failed && !errno && fputc('\n', output->file) != EOF) fflush(output->file);
    if (output->file != stdout && fclose(output->file)) failed = true;
    if (!failed && output->temporary) failed = rename(output->temporary, output->target) != 0;
    if (failed)
        refuse(error, "%s: cannot write it: %s", output->path,
               errno ? strerror(errno) : "a write failed");
    if (failed && output->temporary) unlink(output->temporary);
    forget(output);
    return !failed;
}

Output output_open(const char *path) {
    Output output;
    Error error;
    if (!output_begin(&output, path, &error)) fail("%s", error.text);
    return output;
}

void output_close(Output *output) {
    Error error;
    if (!output_finish(output, &error)) fail("%s", error.text);
}

void output_discard(Output *output) {
    if (output->file != stdout) fclose(output->file);
    if (output->temporary) unlink(output->temporary);
    forget(output);
}
