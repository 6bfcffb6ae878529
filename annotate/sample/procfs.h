// SPDX-License-Identifier: GPL-2.0-or-later
// What /proc tells about a thread without disturbing it.
#ifndef SAMPLE_PROCFS_H
#define SAMPLE_PROCFS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

// A small file of /proc/PID/task/TID that is read again and again. It stays open while descriptors
// are plentiful.
typedef struct {
    pid_t pid, tid;
    const char *name;
    int fd;
} TaskFile;

TaskFile task_file(pid_t pid, pid_t tid, const char *name);
void task_file_close(TaskFile *file);

// Reads the file afresh as a string. Returns its length, or -1 with errno set.
ssize_t task_file_read(TaskFile *file, char *text, size_t size);
ssize_t task_read_once(pid_t pid, pid_t tid, const char *name, char *text, size_t size);

// The number after "KEY:" in a process's status file, or -1.
long process_status_number(pid_t pid, const char *key);

// Whether it is gone, or all its threads are zombies.
bool process_has_ended(pid_t pid);

typedef struct {
    uint64_t run_ns;    // on a CPU; may lag by a clock tick while the thread is on one
    uint64_t queued_ns; // waiting for a CPU
    uint64_t turns;     // times it was given one; 0 where the kernel keeps no count
} Schedule;

Schedule read_schedule(TaskFile *schedstat);

typedef enum { THREAD_RUNNABLE, THREAD_BLOCKED, THREAD_GONE, THREAD_FORBIDDEN } ThreadState;

// Sets `sp` and `pc` for a blocked thread. A zombie is gone.
ThreadState read_thread_state(TaskFile *syscall, uint64_t *sp, uint64_t *pc);

// Copies up to `size` bytes of another process's memory, and returns how many.
size_t read_memory(pid_t tid, uint64_t address, void *buffer, size_t size);

#endif
