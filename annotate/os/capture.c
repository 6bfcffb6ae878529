// SPDX-License-Identifier: GPL-2.0-or-later
#include "os/capture.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void become(const char *const *command, const char *libdir, int output) {
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    // With standard streams closed the pipe may be one of them, and dup2() then changes no flag.
    fcntl(STDOUT_FILENO, F_SETFD, 0);
    fcntl(STDERR_FILENO, F_SETFD, 0);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    if (libdir) setenv("VALGRIND_LIB", libdir, 1);
    execvp(command[0], (char *const *)command);
    dprintf(STDERR_FILENO, "%s: %s\n", command[0], strerror(errno));
    _exit(127);
}

static void read_first_line(int input, char line[CAPTURED_LINE_SIZE]) {
    FILE *stream = fdopen(input, "r");
    if (!stream) {
        close(input);
        return;
    }
    if (fgets(line, CAPTURED_LINE_SIZE, stream)) line[strcspn(line, "\n")] = '\0';
    while (getc(stream) != EOF) continue;
    fclose(stream);
}

bool capture_first_line(const char *const *command, const char *libdir,
                        char line[CAPTURED_LINE_SIZE]) {
    line[0] = '\0';
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return false;

    // An inherited SIG_IGN would discard the exit status.
    struct sigaction inherited;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inherited);
    pid_t child = fork();
    if (child == 0) become(command, libdir, ends[1]);
    close(ends[1]);
    read_first_line(ends[0], line);
    int status = -1;
    if (child > 0) TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    sigaction(SIGCHLD, &inherited, NULL);
    return status == 0;
}
