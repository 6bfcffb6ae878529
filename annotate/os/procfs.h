// SPDX-License-Identifier: GPL-2.0-or-later
// What /proc tells about a thread without disturbing it.
#ifndef OS_PROCFS_H
#define OS_PROCFS_H

#include "util/memory.h"

#include <sys/types.h>

typedef ARRAY(char) Text;
typedef ARRAY(pid_t) Pids;

// A file of /proc/PID/task/TID that is read again and again. It stays open while descriptors are
// plentiful.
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

// The same for a file of any length. The text's count leaves out its NUL.
bool task_file_read_all(TaskFile *file, Text *text);

// Replaces `pids` with those in a thread's `children` file, oldest first.
void read_children(TaskFile *children, Pids *pids);

// Replaces `tids` with a process's threads, oldest first. False if it is gone.
bool read_threads(pid_t pid, Pids *tids);

// Lets this process have as many descriptors as it may. Programs started later would inherit that.
void raise_descriptor_limit(void);

// The number after "KEY:" in a process's status file, or -1.
long process_status_number(pid_t pid, const char *key);

// Whether it is gone, or all its threads are zombies.
bool process_has_ended(pid_t pid);

// Whether job control or a debugger holds it.
bool process_is_stopped(pid_t pid);

// The CPU time of all the threads that a process has had. False once it has been reaped.
bool read_process_cpu(pid_t pid, uint64_t *ns);

// That of the children that it has reaped, and of theirs, to a clock tick; 0 if it is gone.
uint64_t read_children_cpu_ns(pid_t pid);

// When it started, in seconds since 1970; 0 if it is gone.
int64_t process_start_time(pid_t pid);

// Whether the kernel reaps its children, and so forgets their CPU time.
bool process_ignores_children(pid_t pid);

// The user that owns the files which it makes, or -1.
long process_file_user(pid_t pid);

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
