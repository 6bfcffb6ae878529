/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/ending.h"

#include "core/internals.h"
#include "tool/threads.h"
#include "write/output.h"

static int exit_status = -1, last_signal;

static bool has_one_thread(void) {
    size_t count = 0;
    for (ThreadId tid = 1; tid < VG_N_THREADS; tid++) count += thread_of(tid) != NULL;
    return count == 1;
}

void ending_notice_syscall(UInt number, const UWord *arguments) {
    if (number == __NR_exit_group || (number == __NR_exit && has_one_thread()))
        exit_status = (uint8_t)arguments[0];
}

/* The core offers each signal to a debugger before it acts on it. If no exit follows, the last one
 * was fatal. */
Bool __real_vgPlain_gdbserver_report_signal(vki_siginfo_t *info, ThreadId tid);
Bool __wrap_vgPlain_gdbserver_report_signal(vki_siginfo_t *info, ThreadId tid);
Bool __wrap_vgPlain_gdbserver_report_signal(vki_siginfo_t *info, ThreadId tid) {
    Bool is_passed_on = __real_vgPlain_gdbserver_report_signal(info, tid);
    if (!VG_(is_exiting)(tid)) last_signal = info->si_signo;
    return is_passed_on;
}

const char *ending_in_words(void) {
    static char words[LONGEST_NUMBER];
    if (exit_status >= 0)
        VG_(sprintf)(words, "exit %d", exit_status);
    else
        VG_(sprintf)(words, "signal %d", last_signal);
    return words;
}
