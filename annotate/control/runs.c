// SPDX-License-Identifier: GPL-2.0-or-later
#include "control/runs.h"

#include "os/maps.h"
#include "os/procfs.h"
#include "util/text.h"

#include <dirent.h>
#include <limits.h>
#include <unistd.h>

// The name of the file that a process runs; empty if it is unknown.
static const char *executable_name(pid_t pid, char path[PATH_MAX]) {
    char link[40];
    snprintf(link, sizeof link, "/proc/%d/exe", pid);
    ssize_t length = readlink(link, path, PATH_MAX - 1);
    path[length > 0 ? length : 0] = '\0';
    if (ends_with(path, " (deleted)")) *strrchr(path, ' ') = '\0';
    return base_name(path);
}

/* The tool may fork a helper that only writes profiles. */
static bool is_scribe(pid_t pid) {
    char name[32];
    return task_read_once(pid, pid, "comm", name, sizeof name) > 0 &&
           starts_with(name, "profile-scribe");
}

bool runs_the_tool(pid_t pid) {
    char path[PATH_MAX];
    const char *name = executable_name(pid, path);
    return starts_with(name, "flamegrind-") && strstr(name, "-linux") && !is_scribe(pid);
}

static bool is_launcher(pid_t pid) {
    char path[PATH_MAX];
    return strcmp(executable_name(pid, path), "flamegrind") == 0;
}

static bool is_ours(pid_t pid) {
    return process_status_number(pid, "Uid") == (long)geteuid();
}

// What follows Valgrind's own options.
static char *read_command(pid_t pid) {
    char text[4096];
    ssize_t length = task_read_once(pid, pid, "cmdline", text, sizeof text);
    char *end = text + (length > 0 ? length : 0), *word = text + strlen(text) + 1;
    while (word < end && *word == '-') word += strlen(word) + 1;
    for (char *at = word; at < end - 1; at++)
        if (!*at) *at = ' ';
    return copy_string(word < end ? word : "");
}

// The mapping tells where the run keeps its FIFOs, whatever its TMPDIR and --vgdb-prefix.
static char *find_channel(pid_t pid) {
    char infix[48], *channel = NULL;
    snprintf(infix, sizeof infix, "-shared-mem-vgdb-%d-by-", pid);
    Maps maps = {0};
    maps_read(&maps, pid);
    array_each(mapping, &maps.mappings) {
        if (!channel && !mapping->deleted && strstr(mapping->path, infix))
            channel = copy_string(mapping->path);
    }
    maps_free(&maps);
    return channel;
}

static Run describe(pid_t pid) {
    return (Run){pid, read_command(pid), find_channel(pid)};
}

bool find_runs(Runs *runs, Error *error) {
    *runs = (Runs){0};
    DIR *proc = opendir("/proc");
    if (!proc) return refuse(error, "cannot read /proc; mount it");
    for (struct dirent *entry; (entry = readdir(proc));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && runs_the_tool(pid) && is_ours(pid)) array_push(runs, describe(pid));
    }
    closedir(proc);
    return true;
}

void runs_free(Runs *runs) {
    array_each(run, runs) free_each(run->command, run->channel);
    array_free(runs);
}

// `flamegrind ./server &` gives the shell the launcher's PID, and the run is its child. Else 0.
static pid_t run_launched_by(pid_t launcher) {
    Runs runs;
    pid_t found = 0;
    find_runs(&runs, &(Error){{0}});
    array_each(run, &runs) {
        if (!found && process_status_number(run->pid, "PPid") == launcher) found = run->pid;
    }
    runs_free(&runs);
    return found;
}

static bool find_only_run(pid_t *pid, Error *error) {
    Runs runs;
    if (!find_runs(&runs, error)) return false;
    size_t count = runs.count;
    if (count == 1) *pid = runs.at[0].pid;
    if (count > 1) array_each(run, &runs) warning("%d is %.60s", run->pid, run->command);
    runs_free(&runs);
    if (!count)
        return refuse(error, "you have no run in progress; start one with `flamegrind PROGRAM`");
    return count == 1 ||
           refuse(error, "%zu runs are in progress; put the PID of one before the command", count);
}

bool choose_run(pid_t pid, Run *run, Error *error) {
    enum { TRIES = 20, LAUNCHER_TRIES = 100, PAUSE_US = 50000 };
    if (!pid && !find_only_run(&pid, error)) return false;
    pid_t counted;
    // A run that has only just started makes its channel soon.
    for (int i = 0;; i++) {
        if (process_has_ended(pid))
            return refuse(
                error, "no process %d is running; `flamegrind_control list` shows your runs", pid);
        if (!is_ours(pid))
            return refuse(error, "process %d is another user's; only its owner can control it",
                          pid);
        bool launcher = is_launcher(pid);
        counted = launcher ? run_launched_by(pid) : runs_the_tool(pid) ? pid : 0;
        char *channel = counted ? find_channel(counted) : NULL;
        if (channel) {
            *run = (Run){counted, read_command(counted), channel};
            return true;
        }
        if (i >= (launcher ? LAUNCHER_TRIES : TRIES)) break;
        usleep(PAUSE_US);
    }
    if (!counted)
        return refuse(error,
                      "process %d is not being counted; `flamegrind_control list` shows your runs, "
                      "and `flamegrind --attach=%d` samples any process",
                      pid, pid);
    return refuse(error,
                  "process %d has no vgdb channel; run it without --vgdb=no, and with a TMPDIR "
                  "that can hold FIFOs",
                  pid);
}

bool run_has_ended(const Run *run) {
    return process_has_ended(run->pid) || access(run->channel, F_OK) != 0;
}

bool run_is_stopped(const Run *run) {
    return process_is_stopped(run->pid);
}
