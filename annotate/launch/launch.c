/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "launch/launch.h"

#include "os/installation.h"
#include "os/process.h"
#include "read/runs.h"
#include "util/path.h"
#include "util/pattern.h"
#include "util/text.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* File systems round times, and a remote one has its own clock. */
enum { CLOCK_SLACK_SECONDS = 2 * 24 * 3600 };

static const int passed_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
static volatile pid_t child;
static Arena kept;

/* What the terminal sends reaches the program by itself. */
static void pass_on(int number, siginfo_t *info, void *context) {
    (void)context;
    int saved = errno;
    bool from_terminal = info->si_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT);
    if (!from_terminal && info->si_pid != child) kill(child, number);
    errno = saved;
}

static void prepare_child(void *mask) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, mask, NULL);
}

static bool run_and_wait(const Strings *command, int *status, Error *error) {
    struct sigaction passing = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO},
                     before[COUNT_OF(passed_signals)];
    sigset_t passed, mask;
    sigemptyset(&passed);
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++) sigaddset(&passed, passed_signals[i]);
    sigprocmask(SIG_BLOCK, &passed, &mask);
    child = process_start(
        &(Program){command->at, stdin, stdout, stderr, .prepare = prepare_child, .data = &mask});
    if (child == PROCESS_NOT_STARTED) {
        refuse(error, "cannot run %s: %s; try flamegrind --doctor", command->at[0],
               strerror(errno));
        sigprocmask(SIG_SETMASK, &mask, NULL);
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
        sigaction(passed_signals[i], &passing, &before[i]);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    *status = process_wait(child);
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
        sigaction(passed_signals[i], &before[i], NULL);
    return true;
}

/* An absolute name keeps together the profiles of children that start in other directories. */
static const char *out_file_option(const char *pattern) {
    char *here = *pattern == '/' || starts_with(pattern, "%q") ? NULL : getcwd(NULL, 0);
    char *prefix = pattern_quote(here ? here : "");
    const char *option = arena_format(&kept, "--flamegrind-out-file=%s%s%s", prefix,
                                      here && here[1] ? "/" : "", pattern);
    free_each(prefix, here);
    return option;
}

/* Valgrind has said what is wrong with a bad pattern, and left nothing to find. */
static void find_profiles(const char *pattern, const char *id, time_t since, Strings *profiles) {
    char *problem, *path = pattern_expand(pattern, child, &problem);
    char *directory = path ? path_directory(path) : NULL;
    if (directory) find_run(directory, id, since, profiles);
    free_each(problem, path, directory);
}

bool launch_run(const Options *options, Strings *profiles, int *status, Error *error) {
    *status = 0;
    const char *valgrind = installation_valgrind();
    if (!valgrind) return refuse(error, "nothing was run; flamegrind --doctor checks again");
    const char *pattern = options->out_file ? options->out_file : "flamegrind.out.%p";
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const char *id =
        arena_format(&kept, "%08x%08lx%08lx", (unsigned)getpid(), (long)now.tv_sec, now.tv_nsec);
    Strings command = {0};
    array_push(&command, valgrind);
    array_push(&command, "--tool=flamegrind");
    array_push(&command, "-q");
    array_each(option, &options->tool_options) array_push(&command, *option);
    array_push(&command, out_file_option(pattern));
    array_push(&command, arena_format(&kept, "--run-id=%s", id));
    array_push(&command, "--");
    array_each(word, &options->operands) array_push(&command, *word);
    array_push(&command, NULL);
    bool ran = run_and_wait(&command, status, error);
    if (ran) find_profiles(pattern, id, now.tv_sec - CLOCK_SLACK_SECONDS, profiles);
    array_free(&command);
    return ran;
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
