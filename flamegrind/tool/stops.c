/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/stops.h"

#include "tool/kernel.h"

static const int stop_signals[] = {VKI_SIGTSTP, VKI_SIGTTIN, VKI_SIGTTOU};
static vki_sigaction_fromK_t core_actions[COUNT_OF(stop_signals)];
static uint64_t left_to_kernel;

static void set_action(int signal, const void *action, void *before) {
    KERNEL(__NR_rt_sigaction, signal, (RegWord)action, (RegWord)before, sizeof(uint64_t));
}

static void leave_defaults_to_kernel(void) {
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        vki_sigaction_fromK_t action;
        if (left_to_kernel & signal_bit(stop_signals[i])) continue;
        VG_(do_sys_sigaction)(stop_signals[i], NULL, &action);
        if (action.ksa_handler != VKI_SIG_DFL) continue;
        set_action(stop_signals[i], &(vki_sigaction_toK_t){.ksa_handler = VKI_SIG_DFL},
                   &core_actions[i]);
        left_to_kernel |= signal_bit(stop_signals[i]);
    }
}

void stops_notice_syscall(UInt number, const UWord *arguments) {
    leave_defaults_to_kernel();
    if (number != __NR_rt_sigaction || !arguments[1]) return;
    /* The core checks that the action it replaces is its own. */
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        if ((int)arguments[0] != stop_signals[i] || !(left_to_kernel & signal_bit(stop_signals[i])))
            continue;
        set_action(stop_signals[i], &core_actions[i], NULL);
        left_to_kernel &= ~signal_bit(stop_signals[i]);
    }
}

/* Outside blocking calls all signals are blocked, and between time slices the core takes those that
 * the program would accept. A stop is let through instead: raising it again could undo a SIGCONT.
 */
Int __real_vgPlain_sigtimedwait_zero(const vki_sigset_t *accepted, vki_siginfo_t *info);
Int __wrap_vgPlain_sigtimedwait_zero(const vki_sigset_t *accepted, vki_siginfo_t *info);
Int __wrap_vgPlain_sigtimedwait_zero(const vki_sigset_t *accepted, vki_siginfo_t *info) {
    leave_defaults_to_kernel();
    uint64_t stops = 0, mask;
    KERNEL(__NR_rt_sigpending, (RegWord)&stops, sizeof stops);
    stops &= left_to_kernel & accepted->sig[0];
    if (stops) {
        KERNEL(__NR_rt_sigprocmask, VKI_SIG_UNBLOCK, (RegWord)&stops, (RegWord)&mask, sizeof mask);
        KERNEL(__NR_rt_sigprocmask, VKI_SIG_SETMASK, (RegWord)&mask, 0, sizeof mask);
    }
    vki_sigset_t others = *accepted;
    others.sig[0] &= ~left_to_kernel;
    return __real_vgPlain_sigtimedwait_zero(&others, info);
}
