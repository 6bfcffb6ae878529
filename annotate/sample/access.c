// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/access.h"

#include "os/procfs.h"
#include "os/tracing.h"
#include "util/memory.h"

#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define INSTEAD "start the program with `flamegrind --sample PROGRAM`"
#define COUNT "count with `flamegrind PROGRAM`"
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

// A process that has changed its user, or that forbids tracing, has root's files in /proc.
static bool is_guarded(pid_t pid) {
    char path[40];
    snprintf(path, sizeof path, "/proc/%d/status", pid);
    struct stat status;
    return stat(path, &status) == 0 && status.st_uid != geteuid();
}

static char *explain_system(bool started) {
    int scope = read_byte(YAMA, 0) - '0';
    if (scope == 1 && !started)
        return copy_string("Yama lets a process trace only its own children (" YAMA
                           " is 1); " INSTEAD ", or have root write 0 there");
    if (scope > 1)
        return format_string(
            "Yama forbids ptrace (" YAMA " is %d), for --sample too; " COUNT " instead", scope);
    return format_string("the system forbids ptrace, as a container or security module may; %s",
                         started ? COUNT : INSTEAD ", or " COUNT);
}

char *explain_refusal(pid_t tid, bool started) {
    long tracer = process_status_number(tid, "TracerPid"),
         owner = process_status_number(tid, "Uid");
    bool foreign = owner >= 0 && owner != (long)geteuid();
    if (tracer > 0 && started)
        return format_string(
            "%s %ld is tracing it, and a process can have only one tracer",
            tracer == process_status_number(tid, "PPid") ? "its parent" : "process", tracer);
    if (tracer > 0)
        return format_string("process %ld is already tracing it; end that debugger, or " INSTEAD,
                             tracer);
    if (foreign && !started)
        return format_string(
            "it belongs to another user (uid %ld); attach as that user, or " INSTEAD, owner);
    if (foreign || is_guarded(tid))
        return format_string("it is set-user-id, has changed its user or forbids tracing; if it is "
                             "yours, %s without those privileges",
                             started ? "run it" : INSTEAD);
    return explain_system(started);
}

bool check_kernel(Error *error) {
    const char *missing = tracing_lacks();
    return !missing || refuse(error,
                              "sampling needs %s, which this system does not offer; " COUNT
                              ". On WSL 1, `wsl --set-version DISTRO 2` moves to WSL 2",
                              missing);
}

static bool is_32_bit(const char *path) {
    for (int i = 0; i < SELFMAG; i++)
        if (read_byte(path, i) != ELFMAG[i]) return false;
    return read_byte(path, EI_CLASS) == ELFCLASS32;
}

static bool is_runnable(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

// The file that execvp would run, or NULL. The caller frees it.
static char *find_program(const char *name) {
    if (strchr(name, '/')) return is_runnable(name) ? copy_string(name) : NULL;
    for (const char *rest = getenv("PATH"); rest;) {
        int length = (int)strcspn(rest, ":");
        char *path = format_string("%.*s%s%s", length, rest, length ? "/" : "", name);
        if (is_runnable(path)) return path;
        free(path);
        rest = rest[length] ? rest + length + 1 : NULL;
    }
    return NULL;
}

bool check_program(const char *name, Error *error) {
    char *path = find_program(name);
    bool is_narrow = path && is_32_bit(path);
    free(path);
    return !is_narrow ||
           refuse(
               error,
               "%s is a 32-bit program, and only 64-bit ones can be sampled. Build it for 64 bits.",
               name);
}

bool check_attachable(pid_t pid, Error *error) {
    if (process_has_ended(pid))
        return refuse(error, "no process %d is running; `pgrep NAME` finds a PID", pid);
    if (pid == getpid())
        return refuse(error, "process %d is flamegrind itself; give the program's PID", pid);
    long leader = process_status_number(pid, "Tgid");
    if (leader > 0 && leader != pid)
        return refuse(error, "%d is a thread of process %ld; use --attach=%ld", pid, leader,
                      leader);

    // The kernel guards this file as it guards ptrace.
    char text[256];
    bool guarded = task_read_once(pid, pid, "syscall", text, sizeof text) < 0;
    bool leader_ended = process_status_number(pid, "VmSize") < 0;
    bool ours = process_status_number(pid, "Uid") == (long)geteuid();
    if ((guarded && !(leader_ended && ours)) || lasting_tracer(pid) > 0) {
        char *cause = explain_refusal(pid, false);
        refuse(error, "cannot attach to process %d: %s", pid, cause);
        free(cause);
        return false;
    }
    snprintf(text, sizeof text, "/proc/%d/exe", pid);
    return !is_32_bit(text) ||
           refuse(error, "process %d is a 32-bit program; only 64-bit ones can be sampled", pid);
}
