// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/access.h"

#include "os/procfs.h"
#include "util/memory.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define INSTEAD "start the program with `flamegrind --sample PROGRAM`"
#define YAMA "/proc/sys/kernel/yama/ptrace_scope"

static int read_byte(const char *path, off_t offset) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    unsigned char byte;
    bool found = fd >= 0 && pread(fd, &byte, 1, offset) == 1;
    if (fd >= 0) close(fd);
    return found ? byte : -1;
}

// Another sampler holds a thread only for a moment, and is no obstacle.
static long lasting_tracer(pid_t pid) {
    long tracer = process_status_number(pid, "TracerPid");
    for (int i = 0; i < 20 && tracer > 0; i++) {
        usleep(1000);
        tracer = process_status_number(pid, "TracerPid");
    }
    return tracer;
}

char *explain_refusal(pid_t pid) {
    long tracer = lasting_tracer(pid), owner = process_status_number(pid, "Uid");
    if (tracer > 0)
        return format_string("process %ld is already tracing it; end that debugger, or " INSTEAD,
                             tracer);
    if (owner >= 0 && owner != (long)geteuid())
        return format_string(
            "it belongs to another user (uid %ld); attach as that user, or " INSTEAD, owner);

    char path[40];
    snprintf(path, sizeof path, "/proc/%d/status", pid);
    struct stat status;
    if (stat(path, &status) == 0 && status.st_uid != geteuid())
        return copy_string("it is set-user-id, has changed its user or forbids tracing; if it is "
                           "yours, " INSTEAD " without those privileges");
    int scope = read_byte(YAMA, 0) - '0';
    if (scope == 1)
        return copy_string("Yama lets a process trace only its own children (" YAMA
                           " is 1); " INSTEAD ", or have root write 0 there");
    if (scope > 1)
        return format_string("Yama forbids ptrace (" YAMA " is %d), for --sample too; count with "
                             "`flamegrind PROGRAM` instead",
                             scope);
    return copy_string("the system forbids ptrace, as a container or security module may; " INSTEAD
                       ", or count with `flamegrind PROGRAM`");
}

void require_attachable(pid_t pid) {
    if (process_has_ended(pid)) fail("no process %d is running; `pgrep NAME` finds a PID", pid);
    if (pid == getpid()) fail("process %d is flamegrind itself; give the program's PID", pid);
    long leader = process_status_number(pid, "Tgid");
    if (leader > 0 && leader != pid)
        fail("%d is a thread of process %ld; use --attach=%ld", pid, leader, leader);

    // The kernel guards this file as it guards ptrace.
    char text[256];
    int error = task_read_once(pid, pid, "syscall", text, sizeof text) < 0 ? errno : 0;
    if (error == ENOENT) fail("this kernel has no /proc/PID/syscall, which sampling needs");
    bool leader_ended = process_status_number(pid, "VmSize") < 0;
    bool ours = process_status_number(pid, "Uid") == (long)geteuid();
    if ((error && !(leader_ended && ours)) || lasting_tracer(pid) > 0)
        fail("cannot attach to process %d: %s", pid, explain_refusal(pid));

    snprintf(text, sizeof text, "/proc/%d/exe", pid);
    if (read_byte(text, EI_CLASS) == ELFCLASS32)
        fail("process %d is a 32-bit program; only 64-bit ones can be sampled", pid);
}
