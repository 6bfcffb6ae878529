/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/children.h"

#include "base/text.h"
#include "core/text.h"
#include "tool/kernel.h"
#include "tool/threads.h"

enum { WAIT_LEAVES_IT = 0x1000000, ENDED_BY_EXIT = 1, ENDED_WITH_CORE = 3 };
enum { STATUS_SIGNAL = 0x7f, STATUS_CODE_SHIFT = 8, STATUS_CODE = 0xff };

typedef struct Times {
    ULong user, system;
} Times;

static LIST(Int) unreaped;
static NoteList reaped;
static Times charged;

static ULong microseconds(struct vki_timeval time) {
    return (ULong)time.tv_sec * 1000000 + (ULong)time.tv_usec;
}

static Times times_of(int whose) {
    struct vki_rusage usage = kernel_usage(whose);
    return (Times){microseconds(usage.ru_utime), microseconds(usage.ru_stime)};
}

void children_reset_clock(void) {
    charged = times_of(USAGE_OF_CHILDREN);
}

void children_forget(void) {
    unreaped.count = reaped.count = 0;
    charged = (Times){0};
}

static Note child_note(Int pid, const char *how, int value, Times times) {
    char text[5 * LONGEST_NUMBER];
    VG_(sprintf)(text, "%d %s %d %llu %llu", pid, how, value, times.user, times.system);
    return (Note){"child", text_intern(text)};
}

static void was_reaped(Int pid, const char *how, int value) {
    for (size_t i = unreaped.count; i-- > 0;) {
        if (unreaped.items[i] != pid) continue;
        unreaped.items[i] = unreaped.items[--unreaped.count];
        break;
    }
    Times before = charged;
    children_reset_clock();
    Times own = {charged.user - before.user, charged.system - before.system};
    *LIST_ADD(reaped) = child_note(pid, how, value, own);
}

static void after_wait4(Int pid, const int *status) {
    if (!status) {
        if (KERNEL(__NR_kill, pid, 0) == -VKI_ESRCH) was_reaped(pid, "reaped", 0);
    } else if (!(*status & STATUS_SIGNAL)) {
        was_reaped(pid, "exit", *status >> STATUS_CODE_SHIFT & STATUS_CODE);
    } else if ((*status & STATUS_SIGNAL) != STATUS_SIGNAL) { /* else it stopped, or went on */
        was_reaped(pid, "signal", *status & STATUS_SIGNAL);
    }
}

static void after_waitid(const vki_siginfo_t *info) {
    if (!info || !info->_sifields._sigchld._pid || info->si_code > ENDED_WITH_CORE) return;
    was_reaped(info->_sifields._sigchld._pid, info->si_code == ENDED_BY_EXIT ? "exit" : "signal",
               info->_sifields._sigchld._status);
}

void children_notice_result(UInt number, const UWord *arguments, UWord result) {
    bool forks = number == SYSCALL_FORK || number == SYSCALL_VFORK ||
                 (number == __NR_clone && !(arguments[0] & VKI_CLONE_THREAD) &&
                  (!(arguments[0] & VKI_CLONE_VM) || arguments[0] & VKI_CLONE_VFORK));
    if (forks && result) *LIST_ADD(unreaped) = (Int)result;
    if (number == __NR_wait4 && result)
        after_wait4((Int)result, host_peek(arguments[1], sizeof(int)));
    if (number == __NR_waitid && !(arguments[3] & WAIT_LEAVES_IT))
        after_waitid(host_peek(arguments[2], sizeof(vki_siginfo_t)));
}

void children_add_notes(NoteList *notes) {
    const char *queued = threads_queued_time();
    if (queued) *LIST_ADD(*notes) = (Note){"queued", queued};
    for (size_t i = 0; i < reaped.count; i++) *LIST_ADD(*notes) = reaped.items[i];
    for (size_t i = 0; i < unreaped.count; i++)
        *LIST_ADD(*notes) = child_note(unreaped.items[i], "unreaped", 0, (Times){0});
}

Note cpu_used_note(void) {
    static char text[2 * LONGEST_NUMBER];
    Times own = times_of(USAGE_OF_SELF), children = times_of(USAGE_OF_CHILDREN);
    VG_(sprintf)(text, "%llu %llu", own.user + children.user, own.system + children.system);
    return (Note){"used", text};
}
