// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/program.h"

#include "os/procfs.h"
#include "util/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

pid_t start_program(const char *const *words, const sigset_t *mask,
                    const struct sigaction *on_child) {
    int ends[2], error;
    pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid < 0) fail("cannot start %s: %s", words[0], strerror(errno));
    if (pid == 0) {
        sigaction(SIGCHLD, on_child, NULL);
        sigprocmask(SIG_SETMASK, mask, NULL);
        execvp(words[0], (char *const *)words);
        error = errno;
        _exit(write(ends[1], &error, sizeof error) < 0 ? EXIT_CANNOT_RUN : EXIT_NOT_FOUND);
    }
    close(ends[1]);
    bool started = read(ends[0], &error, sizeof error) != sizeof error;
    close(ends[0]);
    if (started) return pid;

    waitpid(pid, NULL, 0);
    fail_with_status(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
    if (error == ENOENT && !strchr(words[0], '/') && access(words[0], X_OK) == 0)
        fail("%s is not on PATH; write ./%s", words[0], words[0]);
    fail("cannot run %s: %s", words[0], strerror(error));
}

char *process_command(pid_t pid) {
    char text[4096];
    ssize_t length = task_read_once(pid, pid, "cmdline", text, sizeof text);
    for (int i = 0; length == 0 && i < 20; i++) { // it is empty in the middle of exec
        usleep(1000);
        length = task_read_once(pid, pid, "cmdline", text, sizeof text);
    }
    while (length > 0 && !text[length - 1]) length--;
    if (length <= 0) return format_string("process %d", pid);
    for (ssize_t i = 0; i < length; i++)
        if (!text[i]) text[i] = ' ';
    return copy_string(text);
}
