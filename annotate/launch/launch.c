/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "launch/launch.h"

#include "launch/spool.h"
#include "os/installation.h"
#include "os/job.h"
#include "read/runs.h"
#include "util/path.h"
#include "util/text.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* File systems round times, and a remote one has its own clock. */
enum { CLOCK_SLACK_SECONDS = 2 * 24 * 3600 };
enum { VALGRIND_REFUSED = 1 };

static const char *const first_options[] = {FIRST_TOOL_OPTIONS};

static Arena kept;

/* Under Valgrind one thread runs at a time, so an idle OpenMP thread spins for its whole turn. */
static bool make_openmp_passive(void) {
    return !getenv("OMP_WAIT_POLICY") && !getenv("GOMP_SPINCOUNT") &&
           setenv("OMP_WAIT_POLICY", "passive", false) == 0;
}

static Strings command_for(const char *valgrind, const Options *options, const char *id,
                           int spool) {
    Strings command = {0};
    array_push(&command, valgrind);
    for (size_t i = 0; i < COUNT_OF(first_options); i++) array_push(&command, first_options[i]);
    array_each(option, &options->tool_options) array_push(&command, *option);
    array_push(&command, arena_format(&kept, "--run-id=%s", id));
    array_push(&command, arena_format(&kept, "--run-spool=%d", spool));
    if (make_openmp_passive()) array_push(&command, "--run-note=openmp-passive");
    array_push(&command, "--");
    array_each(word, &options->operands) array_push(&command, *word);
    array_push(&command, NULL);
    return command;
}

static long long microseconds(struct timeval time) {
    return time.tv_sec * 1000000LL + time.tv_usec;
}

/* Returns the note that a parent under the tool would have made of this child. */
static const char *await_end(Job *job, int *status) {
    struct rusage usage = {0};
    while (wait4(job->program, status, WNOHANG, &usage) == 0) {
        job_follow_stop(job);
        job_await_signal(job, NULL);
    }
    bool exited = WIFEXITED(*status);
    return arena_format(&kept, "#:note child %d %s %d %lld %lld\n", job->program,
                        exited ? "exit" : "signal",
                        exited ? WEXITSTATUS(*status) : WTERMSIG(*status),
                        microseconds(usage.ru_utime), microseconds(usage.ru_stime));
}

static const char *as_typed(const char *path, const char *here) {
    const char *inside = here ? path_inside(path, here) : NULL;
    return inside ? inside : path;
}

/* A variable in the name may have sent a child's profile to another directory. */
static void find_profiles(const Delivery *delivery, const char *id, time_t since,
                          Strings *profiles) {
    char *here = getcwd(NULL, 0), *directory = path_directory(as_typed(delivery->run_name, here));
    find_run(directory, id, since, profiles);
    array_each(written, &delivery->paths) {
        const char *path = as_typed(*written, here);
        char *other = path_directory(path), *real = realpath(other, NULL),
             *scanned = realpath(directory, NULL);
        if (real && scanned && strcmp(real, scanned) != 0) array_push(profiles, path);
        free_each(other, real, scanned);
    }
    free_each(here, directory);
}

bool launch_run(const Options *options, Strings *profiles, int *status, Error *error) {
    *status = 0;
    const char *valgrind = installation_valgrind();
    if (!valgrind) return refuse(error, "nothing was run; flamegrind --doctor checks again");
    int spool = spool_open(error);
    if (spool < 0) return false;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const char *id =
        arena_format(&kept, "%08x%08lx%08lx", (unsigned)getpid(), (long)now.tv_sec, now.tv_nsec);
    Strings command = command_for(valgrind, options, id, spool);
    Job job;
    bool started = job_start(&job, command.at, true);
    if (!started)
        refuse(error, "cannot run %s: %s; try flamegrind --doctor", valgrind, strerror(errno));
    array_free(&command);
    if (!started) return false;

    /* Signals stay blocked until the profiles are safe. */
    Delivery delivery = spool_deliver(spool, job.program, await_end(&job, status));
    job.program = 0;
    job_end(&job);
    if (delivery.run_name) find_profiles(&delivery, id, now.tv_sec - CLOCK_SLACK_SECONDS, profiles);
    array_free(&delivery.paths);
    bool was_refused = !delivery.run_name && *status == W_EXITCODE(VALGRIND_REFUSED, 0);
    if (was_refused || delivery.has_failed) *status = W_EXITCODE(EXIT_BAD_INPUT, 0);
    return true;
}

int launch_exit_code(int wait_status) {
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

int launch_end_like(int wait_status) {
    if (WIFSIGNALED(wait_status)) {
        sigset_t only;
        fflush(NULL);
        prctl(PR_SET_DUMPABLE, 0); /* a core of this process would say nothing */
        signal(WTERMSIG(wait_status), SIG_DFL);
        sigemptyset(&only);
        sigaddset(&only, WTERMSIG(wait_status));
        sigprocmask(SIG_UNBLOCK, &only, NULL);
        raise(WTERMSIG(wait_status));
    }
    return launch_exit_code(wait_status);
}
