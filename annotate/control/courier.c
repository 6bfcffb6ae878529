// SPDX-License-Identifier: GPL-2.0-or-later
#include "control/courier.h"

#include "os/installation.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STEP_MS = 5, GRACE_STEPS = 100, HANG_UP_US = 30000 };

// Whoever reads the controller's output, or connects to its socket, must not wait for us.
static void leave_controller(int line, int output, int complaints) {
    setsid();
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(complaints, STDERR_FILENO);
    DIR *open_files = opendir("/proc/self/fd");
    for (struct dirent *entry; open_files && (entry = readdir(open_files));) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        if (fd > STDERR_FILENO && fd != line && fd != dirfd(open_files)) close(fd);
    }
    if (open_files) closedir(open_files);

    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGCHLD, SIG_DFL);
}

static bool take_turn(const Run *run, int line) {
    int lock = open(run->channel, O_RDONLY | O_CLOEXEC);
    if (lock < 0) {
        fprintf(stderr, "cannot open %s: %s\n", run->channel, strerror(errno));
        return false;
    }
    // vgdb's own lock on this file is an fcntl() one, which does not wait, and does not see ours.
    for (int pause = 0;; pause = STEP_MS) {
        bool withdrawn = poll(&(struct pollfd){line, 0, 0}, 1, pause) > 0;
        if (withdrawn || run_has_ended(run)) return false;
        if (flock(lock, LOCK_EX | LOCK_NB) == 0) return true;
        if (errno != EWOULDBLOCK) return true;
    }
}

// The channel is PREFIX-shared-mem-vgdb-PID-by-USER-on-HOST, and vgdb makes its names likewise.
_Noreturn static void become_vgdb(const Run *run, const char *command) {
    char *infix = format_string("-shared-mem-vgdb-%d-by-", run->pid);
    char *prefix_end = strstr(run->channel, infix), *user = prefix_end + strlen(infix);
    char *user_end = strstr(user, "-on-");
    if (user_end) {
        setenv("LOGNAME", format_string("%.*s", (int)(user_end - user), user), true);
        setenv("HOST", user_end + strlen("-on-"), true);
    }
    const char *vgdb = installation_vgdb();
    if (vgdb) {
        execl(vgdb, "vgdb", format_string("--pid=%d", run->pid),
              format_string("--vgdb-prefix=%.*s", (int)(prefix_end - run->channel), run->channel),
              "--max-invoke-ms=50", command, NULL);
        perror(vgdb);
    }
    _exit(EXIT_FAILURE);
}

// When the run dies, vgdb may wait for ever: to open a FIFO, or for a thread that it traces.
static void converse(const Run *run, const char *command) {
    pid_t vgdb = fork();
    if (vgdb == 0) become_vgdb(run, command);
    for (int orphaned = 0; vgdb > 0 && waitpid(vgdb, NULL, WNOHANG) == 0;) {
        orphaned += run_has_ended(run);
        if (orphaned == GRACE_STEPS) kill(vgdb, SIGKILL);
        usleep(STEP_MS * 1000);
    }
}

int courier_send(const Run *run, const char *command, int output, int complaints) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return -1;
    pid_t parent = fork();
    if (parent == 0) {
        leave_controller(ends[1], output, complaints);
        if (fork() == 0 && take_turn(run, ends[1])) {
            converse(run, command);
            close(ends[1]);
            usleep(HANG_UP_US); // the run must see this connection close before the next opens
        }
        _exit(EXIT_SUCCESS);
    }
    close(ends[1]);
    if (parent > 0) {
        waitpid(parent, NULL, 0);
        return ends[0];
    }
    close(ends[0]);
    return -1;
}
