// SPDX-License-Identifier: GPL-2.0-or-later
#include "os/procfs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

enum { SECOND = 1000000000, CHUNK = 1 << 14, STATUS_SIZE = 8192 };

// Fields of /proc/PID/stat, as proc(5) numbers them.
enum { STAT_STATE = 3, STAT_CHILDREN_USER = 16, STAT_CHILDREN_SYSTEM = 17, STAT_START = 22 };

static rlim_t descriptor_limit;

// A quarter of them is left for everything else.
static bool may_keep(int descriptor) {
    enum { LEAST_SPARE = 32 };
    struct rlimit limit;
    if (!descriptor_limit && getrlimit(RLIMIT_NOFILE, &limit) == 0)
        descriptor_limit = limit.rlim_cur;
    return (rlim_t)descriptor + LEAST_SPARE < descriptor_limit / 4 * 3;
}

void raise_descriptor_limit(void) {
    // Each open file of /proc takes a page of the kernel's memory.
    enum { ENOUGH = 1 << 14 };
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max < ENOUGH ? limit.rlim_max : ENOUGH;
    if (setrlimit(RLIMIT_NOFILE, &limit) == 0) descriptor_limit = limit.rlim_cur;
}

TaskFile task_file(pid_t pid, pid_t tid, const char *name) {
    return (TaskFile){.pid = pid, .tid = tid, .name = name, .fd = -1};
}

void task_file_close(TaskFile *file) {
    int error = errno;
    if (file->fd >= 0) close(file->fd);
    file->fd = -1;
    errno = error;
}

static bool task_file_open(TaskFile *file) {
    if (file->fd >= 0) return true;
    char path[80];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", file->pid, file->tid, file->name);
    file->fd = open(path, O_RDONLY | O_CLOEXEC);
    return file->fd >= 0;
}

ssize_t task_file_read(TaskFile *file, char *text, size_t size) {
    text[0] = '\0';
    if (!task_file_open(file)) return -1;
    ssize_t length = pread(file->fd, text, size - 1, 0);
    if (length >= 0) text[length] = '\0';
    if (length < 0 || !may_keep(file->fd)) task_file_close(file);
    return length;
}

bool task_file_read_all(TaskFile *file, Text *text) {
    ssize_t length = task_file_open(file) ? 0 : -1;
    text->count = 0;
    do {
        array_reserve(text, text->count + CHUNK + 1);
        if (length >= 0)
            length = pread(file->fd, text->at + text->count, CHUNK, (off_t)text->count);
        if (length > 0) text->count += length;
    } while (length > 0);
    text->at[text->count] = '\0';
    if (length < 0 || !may_keep(file->fd)) task_file_close(file);
    return length == 0;
}

void read_children(TaskFile *children, Pids *pids) {
    Text text = {0};
    task_file_read_all(children, &text);
    pids->count = 0;
    char *rest = text.at;
    for (pid_t pid; (pid = (pid_t)strtol(rest, &rest, 10)) > 0;) array_push(pids, pid);
    array_free(&text);
}

bool read_threads(pid_t pid, Pids *tids) {
    char path[40];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    tids->count = 0;
    DIR *tasks = opendir(path);
    if (!tasks) return false;
    for (struct dirent *entry; (entry = readdir(tasks));)
        if (entry->d_name[0] != '.') array_push(tids, (pid_t)strtol(entry->d_name, NULL, 10));
    closedir(tasks);
    return true;
}

ssize_t task_read_once(pid_t pid, pid_t tid, const char *name, char *text, size_t size) {
    TaskFile file = task_file(pid, tid, name);
    ssize_t length = task_file_read(&file, text, size);
    task_file_close(&file);
    return length;
}

// What follows "KEY:", or NULL.
static char *status_row(pid_t pid, const char *key, char status[STATUS_SIZE]) {
    char label[40];
    task_read_once(pid, pid, "status", status, STATUS_SIZE);
    snprintf(label, sizeof label, "\n%s:", key);
    char *row = strstr(status, label);
    return row ? row + strlen(label) : NULL;
}

long process_status_number(pid_t pid, const char *key) {
    char status[STATUS_SIZE];
    const char *row = status_row(pid, key, status);
    return row ? strtol(row, NULL, 10) : -1;
}

bool process_ignores_children(pid_t pid) {
    char status[STATUS_SIZE];
    const char *row = status_row(pid, "SigIgn", status);
    return row && strtoull(row, NULL, 16) >> (SIGCHLD - 1) & 1;
}

long process_file_user(pid_t pid) {
    char status[STATUS_SIZE], *row = status_row(pid, "Uid", status);
    long user = -1;
    // Real, effective, saved, and the one for files.
    for (int i = 0; row && i < 4; i++) user = strtol(row, &row, 10);
    return user;
}

typedef struct {
    char text[1024];
} Stat;

static Stat read_stat(pid_t pid, pid_t tid) {
    Stat stat;
    task_read_once(pid, tid, "stat", stat.text, sizeof stat.text);
    return stat;
}

// Empty if there is none. The second field is a name in brackets, which may hold anything.
static const char *stat_field(const Stat *stat, int number) {
    const char *field = strrchr(stat->text, ')');
    for (int at = 2; field && at < number; at++) field = strchr(field + 1, ' ');
    return field ? field + 1 : "";
}

static uint64_t stat_ns(const Stat *stat, int number) {
    return strtoull(stat_field(stat, number), NULL, 10) * (SECOND / sysconf(_SC_CLK_TCK));
}

// The letter of its state, or 0 if it has ended.
static char thread_state(pid_t pid, pid_t tid) {
    Stat stat = read_stat(pid, tid);
    const char *state = stat_field(&stat, STAT_STATE);
    return (char)(*state == 'Z' || *state == 'X' ? 0 : *state);
}

// That of its oldest thread that has not ended.
static char process_state(pid_t pid) {
    char state = thread_state(pid, pid);
    if (state) return state;
    Pids tids = {0};
    read_threads(pid, &tids);
    // A thread that calls exec may have become the leader meanwhile.
    array_push(&tids, pid);
    for (size_t i = 0; !state && i < tids.count; i++) state = thread_state(pid, tids.at[i]);
    array_free(&tids);
    return state;
}

bool process_has_ended(pid_t pid) {
    return !process_state(pid);
}

bool process_is_stopped(pid_t pid) {
    char state = process_state(pid);
    return state == 'T' || state == 't';
}

bool read_process_cpu(pid_t pid, uint64_t *ns) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0) return false;
    *ns = (uint64_t)used.tv_sec * SECOND + (uint64_t)used.tv_nsec;
    return true;
}

uint64_t read_children_cpu_ns(pid_t pid) {
    Stat stat = read_stat(pid, pid);
    return stat_ns(&stat, STAT_CHILDREN_USER) + stat_ns(&stat, STAT_CHILDREN_SYSTEM);
}

int64_t process_start_time(pid_t pid) {
    Stat stat = read_stat(pid, pid);
    struct timespec up;
    if (!*stat.text || clock_gettime(CLOCK_BOOTTIME, &up) != 0) return 0;
    return time(NULL) - up.tv_sec + (int64_t)(stat_ns(&stat, STAT_START) / SECOND);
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
