// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/tracer.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

static sigjmp_buf escape;

static void abandon_seize(int signal) {
    siglongjmp(escape, signal);
}

// PTRACE_SEIZE waits for an exec to finish, and an exec waits for us to reap the traced threads
// that it has killed, even one that we tried to release. The kernel restarts the call after any
// handler, so only a jump breaks the deadlock.
static int seize_unless_event(pid_t tid) {
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    struct sigaction jump = {.sa_handler = abandon_seize}, before;
    sigaction(SIGCHLD, &jump, &before);
    volatile int error = EAGAIN;
    if (sigsetjmp(escape, true) == 0) {
        sigprocmask(SIG_UNBLOCK, &child, NULL);
        error = ptrace(PTRACE_SEIZE, tid, NULL, NULL) == 0 ? 0 : errno;
        sigprocmask(SIG_BLOCK, &child, NULL);
    }
    sigaction(SIGCHLD, &before, NULL);
    return error;
}

int tracer_request_stop(pid_t tid) {
    int error = seize_unless_event(tid);
    // It may be ours despite an error: after a jump, or if exec renumbered a thread that we seized.
    return tracer_holds(tid) ? 0 : error;
}

bool tracer_next_event(TraceEvent *event) {
    // Without WSTOPPED, ptrace stops are reported and a child's job-control stops are not.
    siginfo_t info = {0};
    if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0 || !info.si_pid)
        return false;
    *event = (TraceEvent){.tid = info.si_pid};
    if (info.si_code != CLD_TRAPPED && info.si_code != CLD_STOPPED) {
        event->ended = true;
        return true;
    }
    if (info.si_status >> 8 == 0) event->signal = info.si_status;
    bool ours = info.si_status == (PTRACE_EVENT_STOP << 8 | SIGTRAP);
    if (cpu_read_registers(event->tid, &event->registers) && (ours || event->signal))
        cpu_restart_interrupted_call(event->tid, &event->registers);
    return true;
}

bool tracer_holds(pid_t tid) {
    // Asking again also stops a thread of ours to which exec has given this number.
    return ptrace(PTRACE_INTERRUPT, tid, NULL, NULL) == 0;
}

void tracer_release(const TraceEvent *stop) {
    ptrace(PTRACE_DETACH, stop->tid, NULL, (long)stop->signal);
}
