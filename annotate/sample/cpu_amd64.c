// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/cpu.h"

#include <errno.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>

// The kernel's ERESTARTNOHAND, and calls newer than some C libraries.
enum {
    RESTART_UNLESS_HANDLED = 514,
    CALL_CLONE3 = 435,
    CALL_EPOLL_PWAIT2 = 441,
    CALL_FUTEX_WAITV = 449
};

static bool only_waits(long call) {
    static const long calls[] = {
        SYS_futex,       CALL_FUTEX_WAITV, SYS_nanosleep, SYS_clock_nanosleep, SYS_poll,
        SYS_ppoll,       SYS_select,       SYS_pselect6,  SYS_epoll_wait,      SYS_epoll_pwait,
        SYS_wait4,       SYS_waitid,       SYS_pause,     SYS_rt_sigsuspend,   SYS_rt_sigtimedwait,
        SYS_sched_yield, CALL_EPOLL_PWAIT2};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (calls[i] == call) return true;
    return false;
}

// The calls that signal(7) lists under "Interruption by stop signals", and their kin. EINTR from
// these means that nothing was done. That is not so of close or connect.
static bool may_be_repeated(long call) {
    static const long calls[] = {
        SYS_epoll_wait, SYS_epoll_pwait, CALL_EPOLL_PWAIT2, SYS_rt_sigtimedwait, SYS_semop,
        SYS_semtimedop, SYS_accept,      SYS_accept4,       SYS_recvfrom,        SYS_recvmsg,
        SYS_recvmmsg,   SYS_sendto,      SYS_sendmsg,       SYS_sendmmsg,        SYS_read,
        SYS_readv,      SYS_write,       SYS_writev,        SYS_io_getevents};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (calls[i] == call) return true;
    return false;
}

bool cpu_read_registers(pid_t tid, Registers *registers) {
    struct user_regs_struct r;
    if (ptrace(PTRACE_GETREGS, tid, NULL, &r) != 0) return false;
    *registers = (Registers){.value = {r.rax, r.rdx, r.rcx, r.rbx, r.rsi, r.rdi, r.rbp, r.rsp, r.r8,
                                       r.r9, r.r10, r.r11, r.r12, r.r13, r.r14, r.r15, r.rip},
                             .known = (1U << CPU_REGISTER_COUNT) - 1,
                             .after_sleeping = only_waits((long)r.orig_rax)};
    registers->newborn = (r.orig_rax == SYS_clone || r.orig_rax == CALL_CLONE3) && r.rax == 0;
    return true;
}

void cpu_restart_interrupted_call(pid_t tid, const Registers *registers) {
    if ((long)registers->value[0] != -EINTR) return;
    long call = ptrace(PTRACE_PEEKUSER, tid, offsetof(struct user_regs_struct, orig_rax), NULL);
    if (may_be_repeated(call))
        ptrace(PTRACE_POKEUSER, tid, offsetof(struct user_regs_struct, rax),
               (long)-RESTART_UNLESS_HANDLED);
}

uint64_t cpu_plain_address(uint64_t word) {
    return word;
}

// The length of an indirect call, from its ModRM and SIB bytes.
static int indirect_call_length(unsigned modrm, unsigned sib) {
    unsigned mode = modrm >> 6, base = modrm & 7;
    if (mode == 3) return 2;
    int length = base == 4 ? 3 : 2;
    if (mode == 1) return length + 1;
    return mode == 2 || (base == 4 ? sib & 7 : base) == 5 ? length + 4 : length;
}

bool cpu_ends_with_call(const unsigned char code[CPU_LONGEST_CALL]) {
    const unsigned char *end = code + CPU_LONGEST_CALL;
    if (end[-5] == 0xe8) return true;
    for (int length = 2; length <= 7; length++) {
        const unsigned char *call = end - length;
        if (call[0] == 0xff && (call[1] >> 3 & 7) == 2 &&
            indirect_call_length(call[1], length > 2 ? call[2] : 0) == length)
            return true;
    }
    return false;
}

uint64_t cpu_locals_size(const unsigned char *code, size_t size) {
    for (size_t i = 0; i + 7 <= size; i++) {
        // sub $N, %rsp, with N in one byte or in four
        if (memcmp(code + i, "\x48\x83\xec", 3) == 0) return code[i + 3] & 0x7f;
        if (memcmp(code + i, "\x48\x81\xec", 3) == 0) {
            uint32_t amount;
            memcpy(&amount, code + i + 3, sizeof amount);
            return amount;
        }
    }
    return 0;
}
