// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/target.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// A process that sleeps can still be handed children: orphans, or by CLONE_PARENT.
enum { UPDATES_BETWEEN_FULL_LOOKS = 64 };

static Task *add_task(Target *target, Process *process, pid_t tid, uint64_t now, bool fresh) {
    Task *task = allocate(1, sizeof *task);
    pid_t pid = process->pid;
    *task = (Task){tid, process, task_file(pid, tid, "schedstat"), task_file(pid, tid, "syscall"),
                   .children = task_file(pid, tid, "children")};
    Schedule past = fresh ? (Schedule){0} : read_schedule(&task->schedstat);
    task->account = account_open(target->recording, now, past.run_ns);
    task->queued_before = past.queued_ns;
    array_push(&process->threads, task);
    return task;
}

static void close_task(const Target *target, Task *task) {
    Schedule last = read_schedule(&task->schedstat);
    bool ended = !last.turns;
    if (ended) last = task->schedule;
    account_close(&task->account, last, ended, target->period_ns);
    if (last.queued_ns > task->queued_before)
        target->recording->queued_ns += last.queued_ns - task->queued_before;
    task_file_close(&task->schedstat);
    task_file_close(&task->syscall);
    task_file_close(&task->children);
    free(task);
}

// /proc lists in the order of creation, so each search starts after the last one found.
static Task *find_task(const Process *process, pid_t tid, size_t *cursor) {
    size_t count = process->threads.count;
    for (size_t tried = 0; tried < count; tried++) {
        Task *task = process->threads.at[(*cursor)++ % count];
        if (task->tid == tid) return task;
    }
    return NULL;
}

static Process *find_process(const Target *target, pid_t pid, size_t *cursor) {
    size_t count = target->processes.count;
    for (size_t tried = 0; tried < count; tried++) {
        Process *process = target->processes.at[(*cursor)++ % count];
        if (process->pid == pid) return process;
    }
    return NULL;
}

static void list_threads(Target *target, Process *process, uint64_t now, bool fresh) {
    array_each(task, &process->threads)(*task)->listed = false;
    Pids tids = {0};
    read_threads(process->pid, &tids);
    size_t cursor = 0;
    array_each(tid, &tids) {
        Task *task = find_task(process, *tid, &cursor);
        if (!task) task = add_task(target, process, *tid, now, fresh);
        task->listed = true;
    }
    array_free(&tids);
}

static Process *add_process(Target *target, pid_t pid, uint64_t now, bool fresh) {
    Process *process = allocate(1, sizeof *process);
    *process = (Process){pid, space_new(&target->recording->code, pid), .stirred = true};
    process->unwinder = unwinder_new(&process->space);
    array_push(&target->processes, process);
    if (!fresh) usage_exclude_past(&target->usage, &process->usage, pid);
    list_threads(target, process, now, fresh);
    return process;
}

static void close_process(Target *target, Process *process) {
    usage_add(&target->usage, &process->usage, process->pid);
    array_each(task, &process->threads) close_task(target, *task);
    array_free(&process->threads);
    unwinder_free(process->unwinder);
    space_free(&process->space);
    free(process);
}

void target_adopt_orphans(Target *target) {
    target->own_children = task_file(getpid(), getpid(), "children");
    read_children(&target->own_children, &target->strangers);
    target->adopts = true;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void target_start(Target *target, pid_t pid, bool fresh) {
    target->usage.with_children = target->with_children;
    add_process(target, pid, 0, fresh)->usage.reaped_by_outsider = !target->adopts;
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

static bool is_stranger(const Target *target, pid_t pid) {
    array_each(stranger, &target->strangers) {
        if (*stranger == pid) return true;
    }
    return pid == getpid();
}

// Returns whether there were new ones.
static bool add_children(Target *target, TaskFile *file, uint64_t since) {
    Pids children = {0};
    read_children(file, &children);
    size_t cursor = 0, known = target->processes.count;
    array_each(pid, &children) {
        if (!is_stranger(target, *pid) && !find_process(target, *pid, &cursor))
            add_process(target, *pid, since, target->adopts || target->updates);
    }
    array_free(&children);
    return target->processes.count > known;
}

static void update_process(Target *target, Process *process, uint64_t since) {
    process->stirred = false;
    usage_read(&target->usage, &process->usage, process->pid);
    list_threads(target, process, since, true);
    forget_ended_threads(target, process);
    if (!target->with_children) return;
    bool forked = false;
    array_each(task, &process->threads) forked |= add_children(target, &(*task)->children, since);
    if (forked && process_ignores_children(process->pid)) target->usage.children_forgotten = true;
}

void target_update(Target *target, uint64_t since) {
    if (target->adopts) add_children(target, &target->own_children, since);
    // Children are appended as they are found, and so get their turn.
    for (size_t i = 0; i < target->processes.count; i++) {
        Process *process = target->processes.at[i];
        if (process->stirred || target->updates % UPDATES_BETWEEN_FULL_LOOKS == 0)
            update_process(target, process, since);
    }
    target->updates++;
    size_t kept = 0;
    array_each(each, &target->processes) {
        Process *process = *each;
        // In the middle of exec, a process can seem to have no thread.
        process->stirred |= !process->threads.count;
        if (process->threads.count || !process_has_ended(process->pid))
            target->processes.at[kept++] = process;
        else
            close_process(target, process);
    }
    target->processes.count = kept;
}

static void take_last_readings(const Target *target, Process *process) {
    usage_read(&target->usage, &process->usage, process->pid);
    array_each(task, &process->threads) {
        Schedule last = read_schedule(&(*task)->schedstat);
        if (last.turns) (*task)->schedule = last;
    }
}

int target_reap(Target *target, pid_t tid) {
    Process *process = find_process(target, tid, &(size_t){0});
    if (process) take_last_readings(target, process);
    uint64_t before = usage_reaped_ns();
    int status = 0;
    waitpid(tid, &status, WNOHANG | __WALL);
    if (target->adopts && !is_stranger(target, tid))
        target->usage.held_ns += (int64_t)(usage_reaped_ns() - before);
    return status;
}

pid_t target_survivor(const Target *target) {
    array_each(process, &target->processes) {
        if (!process_has_ended((*process)->pid)) return (*process)->pid;
    }
    return 0;
}

uint64_t target_close(Target *target) {
    array_each(process, &target->processes) close_process(target, *process);
    array_free(&target->processes);
    array_free(&target->strangers);
    if (target->adopts) task_file_close(&target->own_children);
    target->adopts = false;
    return usage_total_ns(&target->usage);
}
