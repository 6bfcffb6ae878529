// SPDX-License-Identifier: GPL-2.0-or-later
#include "control/runs.h"

#include "sample/maps.h"
#include "sample/procfs.h"
#include "util/text.h"

#include <dirent.h>
#include <limits.h>
#include <unistd.h>

static bool runs_the_tool(pid_t pid) {
    char link[40], path[PATH_MAX];
    snprintf(link, sizeof link, "/proc/%d/exe", pid);
    ssize_t length = readlink(link, path, sizeof path - 1);
    path[length > 0 ? length : 0] = '\0';
    return starts_with(base_name(path), "flamegrind-") && strstr(base_name(path), "-linux");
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

Runs find_runs(void) {
    Runs runs = {0};
    DIR *proc = opendir("/proc");
    if (!proc) fail("cannot read /proc; mount it");
    for (struct dirent *entry; (entry = readdir(proc));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && runs_the_tool(pid) && is_ours(pid)) array_push(&runs, describe(pid));
    }
    closedir(proc);
    return runs;
}

void run_free(Run *run) {
    free(run->command);
    free(run->channel);
}

static pid_t only_run(void) {
    Runs runs = find_runs();
    if (!runs.count) fail("you have no run in progress; start one with `flamegrind PROGRAM`");
    if (runs.count > 1) {
        array_each(run, &runs) warning("%d is %.60s", run->pid, run->command);
        fail("%zu runs are in progress; put the PID of one before the command", runs.count);
    }
    pid_t pid = runs.at[0].pid;
    run_free(&runs.at[0]);
    array_free(&runs);
    return pid;
}

Run choose_run(pid_t pid) {
    enum { TRIES = 20, PAUSE_US = 50000 };
    if (!pid) pid = only_run();
    // A run that has only just started makes its channel soon.
    for (int i = 0;; i++) {
        if (process_has_ended(pid))
            fail("no process %d is running; `flamegrind_control list` shows your runs", pid);
        if (!is_ours(pid)) fail("process %d is another user's; only its owner can control it", pid);
        Run run = describe(pid);
        if (runs_the_tool(pid) && run.channel) return run;
        run_free(&run);
        if (i == TRIES) break;
        usleep(PAUSE_US);
    }
    if (!runs_the_tool(pid))
        fail("process %d is not being counted; `flamegrind_control list` shows your runs, and "
             "`flamegrind --attach=%d` samples any process",
             pid, pid);
    fail("process %d has no vgdb channel; run it without --vgdb=no, and with a TMPDIR that can "
         "hold FIFOs",
         pid);
}

bool run_has_ended(const Run *run) {
    return process_has_ended(run->pid) || access(run->channel, F_OK) != 0;
}

bool run_is_stopped(const Run *run) {
    char status[512];
    task_read_once(run->pid, run->pid, "status", status, sizeof status);
    return strcasestr(status, "\nState:\tT") != NULL;
}
