/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "os/tracing.h"

#include "os/procfs.h"

#include <errno.h>
#include <sys/ptrace.h>
#include <unistd.h>

const char *tracing_lacks(void) {
    char text[256], copy;
    pid_t self = getpid();
    if (task_read_once(self, self, "syscall", text, sizeof text) < 0 && errno == ENOENT)
        return "/proc/PID/syscall";
    /* A kernel that knows the request refuses to let a process trace itself. */
    if (ptrace(PTRACE_SEIZE, self, NULL, NULL) != 0 && errno != EPERM && errno != EACCES)
        return "PTRACE_SEIZE";
    if (!read_memory(self, (uintptr_t)text, &copy, sizeof copy)) return "process_vm_readv";
    return NULL;
}
