// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/procfs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

// Leaves room for everything else under the usual limit of 1,024.
enum { HIGHEST_KEPT_DESCRIPTOR = 700 };

TaskFile task_file(pid_t pid, pid_t tid, const char *name) {
    return (TaskFile){.pid = pid, .tid = tid, .name = name, .fd = -1};
}

void task_file_close(TaskFile *file) {
    int error = errno;
    if (file->fd >= 0) close(file->fd);
    file->fd = -1;
    errno = error;
}

ssize_t task_file_read(TaskFile *file, char *text, size_t size) {
    text[0] = '\0';
    if (file->fd < 0) {
        char path[80];
        snprintf(path, sizeof path, "/proc/%d/task/%d/%s", file->pid, file->tid, file->name);
        file->fd = open(path, O_RDONLY | O_CLOEXEC);
        if (file->fd < 0) return -1;
    }
    ssize_t length = pread(file->fd, text, size - 1, 0);
    if (length >= 0) text[length] = '\0';
    if (length < 0 || file->fd > HIGHEST_KEPT_DESCRIPTOR) task_file_close(file);
    return length;
}

ssize_t task_read_once(pid_t pid, pid_t tid, const char *name, char *text, size_t size) {
    TaskFile file = task_file(pid, tid, name);
    ssize_t length = task_file_read(&file, text, size);
    task_file_close(&file);
    return length;
}

long process_status_number(pid_t pid, const char *key) {
    char status[8192], label[40];
    task_read_once(pid, pid, "status", status, sizeof status);
    snprintf(label, sizeof label, "\n%s:", key);
    const char *row = strstr(status, label);
    return row ? strtol(row + strlen(label), NULL, 10) : -1;
}

static bool thread_has_ended(pid_t pid, pid_t tid) {
    char status[512];
    return task_read_once(pid, tid, "status", status, sizeof status) < 0 ||
           strstr(status, "\nState:\tZ") || strstr(status, "\nState:\tX");
}

bool process_has_ended(pid_t pid) {
    if (!thread_has_ended(pid, pid)) return false;
    char path[40];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    DIR *tasks = opendir(path);
    if (!tasks) return true;
    bool ended = true;
    for (struct dirent *entry; ended && (entry = readdir(tasks));)
        ended = thread_has_ended(pid, (pid_t)strtol(entry->d_name, NULL, 10));
    closedir(tasks);
    // A thread that calls exec may have become the leader meanwhile.
    return ended && thread_has_ended(pid, pid);
}

Schedule read_schedule(TaskFile *schedstat) {
    char text[80], *rest = text;
    task_file_read(schedstat, text, sizeof text);
    Schedule schedule;
    schedule.run_ns = strtoull(rest, &rest, 10);
    schedule.queued_ns = strtoull(rest, &rest, 10);
    schedule.turns = strtoull(rest, &rest, 10);
    return schedule;
}

ThreadState read_thread_state(TaskFile *syscall, uint64_t *sp, uint64_t *pc) {
    char text[256];
    if (task_file_read(syscall, text, sizeof text) < 0)
        return errno == EPERM || errno == EACCES ? THREAD_FORBIDDEN : THREAD_GONE;

    // The text is "running", or "NUMBER [ARGUMENTS...] SP PC".
    uint64_t *fields[] = {pc, sp};
    for (size_t i = 0; i < 2; i++) {
        char *space = strrchr(text, ' ');
        if (!space) return THREAD_RUNNABLE;
        *fields[i] = strtoull(space, NULL, 16);
        *space = '\0';
    }
    return *sp || *pc ? THREAD_BLOCKED : THREAD_GONE;
}

size_t read_memory(pid_t tid, uint64_t address, void *buffer, size_t size) {
    struct iovec here = {buffer, size};
    struct iovec there = {(void *)(uintptr_t)address, size}; // NOLINT(performance-no-int-to-ptr)
    ssize_t copied = process_vm_readv(tid, &here, 1, &there, 1, 0);
    return copied < 0 ? 0 : (size_t)copied;
}
