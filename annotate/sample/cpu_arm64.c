// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/cpu.h"

#include "cpu/arm64/encoding.h"

#include <elf.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>

// Calls newer than some C libraries.
enum { CALL_CLONE3 = 435, CALL_EPOLL_PWAIT2 = 441, CALL_FUTEX_WAITV = 449 };
enum { CALL_NUMBER = 8, ADDRESS_BITS = 48 };

#define SVC 0xd4000001U

static bool only_waits(uint64_t call) {
    static const uint64_t calls[] = {SYS_futex,           CALL_FUTEX_WAITV,    SYS_nanosleep,
                                     SYS_clock_nanosleep, SYS_ppoll,           SYS_pselect6,
                                     SYS_epoll_pwait,     SYS_wait4,           SYS_waitid,
                                     SYS_rt_sigsuspend,   SYS_rt_sigtimedwait, SYS_sched_yield,
                                     CALL_EPOLL_PWAIT2};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (calls[i] == call) return true;
    return false;
}

// The kernel has forgotten the call by the time of the stop. So it is known by its instruction,
// which the thread has just run, or will run again if the call is to be restarted.
static bool is_at_system_call(pid_t tid, uint64_t pc) {
    uint64_t pair = (uint64_t)ptrace(PTRACE_PEEKTEXT, tid, pc - INSTRUCTION_SIZE, NULL);
    return (uint32_t)pair == SVC || pair >> 32 == SVC;
}

bool cpu_read_registers(pid_t tid, Registers *registers) {
    struct user_regs_struct r;
    struct iovec into = {&r, sizeof r};
    if (ptrace(PTRACE_GETREGSET, tid, (long)NT_PRSTATUS, &into) != 0) return false;
    uint64_t call = r.regs[CALL_NUMBER];
    bool is_born = (call == SYS_clone || call == CALL_CLONE3) && r.regs[0] == 0;
    bool is_in_call = (is_born || only_waits(call)) && is_at_system_call(tid, r.pc);
    *registers = (Registers){.known = (1ULL << CPU_REGISTER_COUNT) - 1,
                             .after_sleeping = is_in_call && !is_born,
                             .newborn = is_in_call && is_born};
    memcpy(registers->value, r.regs, sizeof r.regs);
    registers->value[CPU_LINK] = cpu_plain_address(r.regs[CPU_LINK]);
    registers->value[CPU_SP] = r.sp;
    registers->value[CPU_PC] = r.pc;
    return true;
}

// EINTR has overwritten the call's first argument, and ptrace does not show the kernel's copy.
void cpu_restart_interrupted_call(pid_t tid, const Registers *registers) {
    (void)tid, (void)registers;
}

uint64_t cpu_plain_address(uint64_t word) {
    return word & ((1ULL << ADDRESS_BITS) - 1);
}

bool cpu_ends_with_call(const unsigned char code[CPU_LONGEST_CALL]) {
    uint32_t word = take_instruction(&(Cursor){code, code + CPU_LONGEST_CALL});
    return is_bl(word) || is_blr(word);
}

// Compilers put the frame pointer below the locals, or above them.
uint64_t cpu_locals_size(const unsigned char *code, size_t size) {
    (void)code, (void)size;
    return 0;
}
