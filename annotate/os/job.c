/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "os/job.h"

#include "os/procfs.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WATCH_MS = 20 };

/* "Did you get this too?" The answer is one byte. With `watch`, the witness also wakes us as soon
 * as the program is not stopped, until the next question. */
typedef struct {
    int signal;
    pid_t sender;
    bool watch;
} Question;

static const struct timespec at_once = {0};

static sigset_t only(int signal) {
    sigset_t set;
    sigemptyset(&set);
    if (signal) sigaddset(&set, signal);
    return set;
}

static sigset_t all(void) {
    sigset_t set;
    sigfillset(&set);
    return set;
}

/* The kernel signals a group's newest member first, so the witness's copy has arrived. */
static bool take_copy(const Question *question) {
    sigset_t set = only(question->signal);
    for (siginfo_t info; sigtimedwait(&set, &info, &at_once) > 0;)
        if (info.si_pid == question->sender) return true;
    return false;
}

/* What `pkill -f flamegrind` sends must not look as if the group had got it. */
static void drop_name(void) {
    Text words = {0};
    TaskFile file = task_file(getpid(), getpid(), "cmdline");
    if (task_file_read_all(&file, &words)) memset(program_invocation_name, 0, words.count);
    task_file_close(&file);
    array_free(&words);
    prctl(PR_SET_NAME, "job-witness");
}

static _Noreturn void be_witness(int line, pid_t parent, pid_t program) {
    drop_name();
    for (Question question = {0};;) {
        if (poll(&(struct pollfd){line, POLLIN, 0}, 1, question.watch ? WATCH_MS : -1) == 0) {
            if (!process_is_stopped(program)) kill(parent, SIGCONT);
            continue;
        }
        if (read(line, &question, sizeof question) != sizeof question) _exit(EXIT_SUCCESS);
        bool answer = take_copy(&question);
        send(line, &answer, sizeof answer, MSG_NOSIGNAL);
    }
}

static void start_witness(Job *job) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return;
    pid_t parent = getpid(), witness = fork();
    close(ends[witness == 0 ? 0 : 1]);
    if (witness == 0) be_witness(ends[1], parent, job->program);
    job->witness = witness > 0 ? witness : 0;
    job->line = ends[0];
}

static bool ask_witness(const Job *job, Question question) {
    bool answer = false;
    return send(job->line, &question, sizeof question, MSG_NOSIGNAL) == sizeof question &&
           read(job->line, &answer, sizeof answer) == sizeof answer && answer;
}

static void restore_mask(void *job) {
    sigprocmask(SIG_SETMASK, &((Job *)job)->old_mask, NULL);
}

static void restore_mask_and_tie(void *job) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    restore_mask(job);
}

bool job_start(Job *job, const char *const *words, bool tied) {
    *job = (Job){.line = -1};
    sigset_t signals = all();
    sigprocmask(SIG_BLOCK, &signals, &job->old_mask);
    job->program = process_start(&(Program){words, stdin, stdout, stderr, .data = job,
                                            .prepare = tied ? restore_mask_and_tie : restore_mask});
    if (job->program == PROCESS_NOT_STARTED) {
        restore_mask(job);
        return false;
    }
    start_witness(job);
    return true;
}

static void pass_on(const Job *job, const siginfo_t *info) {
    /* SIGSTOP for the group, and then SIGCONT for us alone, would leave the witness stopped. */
    if (info->si_signo == SIGCONT && job->witness) kill(job->witness, SIGCONT);
    bool to_group = ask_witness(job, (Question){.signal = info->si_signo, .sender = info->si_pid});
    if (!job->program || (to_group && getpgid(job->program) == getpgrp())) return;
    pid_t sender = info->si_code <= SI_USER ? info->si_pid : 0;
    if (sender && (sender == job->program || sender == job->witness || sender == getpid())) return;
    if (info->si_code == SI_QUEUE)
        sigqueue(job->program, info->si_signo, info->si_value);
    else
        kill(job->program, info->si_signo);
}

bool job_await_signal(Job *job, const struct timespec *patience) {
    sigset_t signals = all();
    siginfo_t info;
    int signal = sigtimedwait(&signals, &info, patience);
    if (signal > 0 && signal != SIGCHLD) pass_on(job, &info);
    return signal == SIGCHLD;
}

/* A stop for a tracer is CLD_TRAPPED. */
static int stop_signal(const Job *job, int flags) {
    siginfo_t info = {0};
    if (job->program) waitid(P_PID, job->program, &info, WSTOPPED | WNOHANG | flags);
    return info.si_pid && info.si_code == CLD_STOPPED ? info.si_status : 0;
}

int job_stop_signal(const Job *job) {
    return stop_signal(job, WNOWAIT);
}

void stop_self(int signal) {
    struct sigaction before = {0};
    sigset_t set = only(signal), mask;
    sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, &before);
    raise(signal);
    sigprocmask(SIG_UNBLOCK, &set, &mask);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    sigaction(signal, &before, NULL);
}

void job_follow_stop(Job *job) {
    int signal = job_stop_signal(job);
    if (!signal) return;
    /* Stopping would discard a SIGCONT that is on its way to the program. */
    sigset_t resume = only(SIGCONT);
    siginfo_t info;
    if (sigtimedwait(&resume, &info, &at_once) > 0) pass_on(job, &info);
    if (!stop_signal(job, 0)) return;
    ask_witness(job, (Question){.watch = true});
    stop_self(signal);
    if (sigtimedwait(&resume, &info, &at_once) > 0)
        pass_on(job, &info);
    else
        ask_witness(job, (Question){0});
}

void job_end(Job *job) {
    if (job->line >= 0) close(job->line);
    if (job->witness && waitpid(job->witness, NULL, WNOHANG) == 0) {
        kill(job->witness, SIGKILL);
        process_wait(job->witness);
    }
    for (sigset_t signals = all(); sigtimedwait(&signals, NULL, &at_once) > 0;) continue;
    restore_mask(job);
}
