/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The oracle: runs a program one instruction at a time under ptrace, and prints what happened.
 *
 *     step IP SP NEXT-IP NEXT-SP    an instruction completed
 *     signal NEXT-IP NEXT-SP        a handler is about to start
 *
 * It shares nothing with the tool. oracle.py turns the lines into counts. */
#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

static struct user_regs_struct registers_of(pid_t child) {
    struct user_regs_struct registers = {0};
    ptrace(PTRACE_GETREGS, child, NULL, &registers);
    return registers;
}

int main(int argc, char **argv) {
    if (argc < 2) return 2;
    pid_t child = fork();
    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0) execv(argv[1], argv + 1);
        _exit(127);
    }
    int status;
    if (waitpid(child, &status, 0) < 0 || !WIFSTOPPED(status)) return 1;

    struct user_regs_struct before = registers_of(child);
    for (long pending = 0;;) {
        ptrace(PTRACE_SINGLESTEP, child, NULL, pending);
        waitpid(child, &status, 0);
        if (WIFEXITED(status)) printf("step %llu %llu 0 0\n", before.rip, before.rsp);
        if (!WIFSTOPPED(status)) return 0;

        struct user_regs_struct after = registers_of(child);
        if (pending)
            printf("signal %llu %llu\n", after.rip, after.rsp);
        else if (WSTOPSIG(status) == SIGTRAP)
            printf("step %llu %llu %llu %llu\n", before.rip, before.rsp, after.rip, after.rsp);
        pending = WSTOPSIG(status) == SIGTRAP ? 0 : WSTOPSIG(status);
        before = after;
    }
}
