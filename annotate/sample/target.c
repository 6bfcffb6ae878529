// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/target.h"

#include <stdio.h>
#include <unistd.h>

static Task *add_task(Target *target, Process *process, pid_t tid, uint64_t now, bool fresh) {
    Task *task = allocate(1, sizeof *task);
    pid_t pid = process->pid;
    *task = (Task){tid, process, task_file(pid, tid, "schedstat"), task_file(pid, tid, "syscall"),
                   .children = task_file(pid, tid, "children")};
    uint64_t run_ns = fresh ? 0 : read_schedule(&task->schedstat).run_ns;
    task->account = account_open(target->recording, now, run_ns);
    array_push(&process->threads, task);
    return task;
}

static void close_task(const Target *target, Task *task) {
    Schedule last = read_schedule(&task->schedstat);
    account_close(&task->account, last.turns ? last : task->schedule, !last.turns,
                  target->period_ns);
    task_file_close(&task->schedstat);
    task_file_close(&task->syscall);
    task_file_close(&task->children);
    free(task);
}

// Threads are listed in the order of their creation, so the search starts after the last one found.
static Task *find_task(const Process *process, pid_t tid, size_t *cursor) {
    size_t count = process->threads.count;
    for (size_t tried = 0; tried < count; tried++) {
        Task *task = process->threads.at[(*cursor)++ % count];
        if (task->tid == tid) return task;
    }
    return NULL;
}

static void list_threads(Target *target, Process *process, uint64_t now, bool fresh) {
    array_each(task, &process->threads)(*task)->listed = false;
    rewinddir(process->tasks);
    size_t cursor = 0;
    for (struct dirent *entry; (entry = readdir(process->tasks));) {
        pid_t tid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (tid <= 0) continue;
        Task *task = find_task(process, tid, &cursor);
        if (!task) task = add_task(target, process, tid, now, fresh);
        task->listed = true;
    }
}

void target_add_process(Target *target, pid_t pid, uint64_t now, bool fresh) {
    array_each(known, &target->processes) {
        if ((*known)->pid == pid) return;
    }
    char path[40];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    DIR *tasks = opendir(path);
    if (!tasks) return;
    Process *process = allocate(1, sizeof *process);
    *process = (Process){pid, tasks, .space.code = &target->recording->code};
    process->unwinder = unwinder_new(&process->space);
    array_push(&target->processes, process);
    list_threads(target, process, now, fresh);
}

static void close_process(const Target *target, Process *process) {
    array_each(task, &process->threads) close_task(target, *task);
    array_free(&process->threads);
    unwinder_free(process->unwinder);
    space_free(&process->space);
    closedir(process->tasks);
    free(process);
}

// The listing can miss a live thread while others end, so a thread must be found gone as well.
static void forget_ended_threads(const Target *target, Process *process) {
    size_t kept = 0;
    array_each(task, &process->threads) {
        if ((*task)->listed || (*task)->held || (*task)->state != THREAD_GONE)
            process->threads.at[kept++] = *task;
        else
            close_task(target, *task);
    }
    process->threads.count = kept;
}

static void add_children(Target *target, Task *task, uint64_t since) {
    char text[4096], *end;
    task_file_read(&task->children, text, sizeof text);
    for (char *rest = text;; rest = end) {
        pid_t pid = (pid_t)strtol(rest, &end, 10);
        if (*end != ' ' || pid <= 0) break;
        if (pid != getpid()) target_add_process(target, pid, since, since > 0);
    }
}

void target_update(Target *target, uint64_t since) {
    // Children are appended as they are found, and so get their turn.
    for (size_t i = 0; i < target->processes.count; i++) {
        Process *process = target->processes.at[i];
        list_threads(target, process, since, true);
        forget_ended_threads(target, process);
        if (target->with_children)
            array_each(task, &process->threads) add_children(target, *task, since);
    }
    size_t kept = 0;
    array_each(process, &target->processes) {
        // In the middle of exec, a process can seem to have no thread.
        if ((*process)->threads.count || !process_has_ended((*process)->pid))
            target->processes.at[kept++] = *process;
        else
            close_process(target, *process);
    }
    target->processes.count = kept;
}

void target_close(Target *target) {
    array_each(process, &target->processes) close_process(target, *process);
    array_free(&target->processes);
}
