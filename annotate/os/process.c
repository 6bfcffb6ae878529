/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "os/process.h"

#include "util/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3, EXIT_NOT_STARTED = 127, READ_SIZE = 1 << 16 };

static bool children_were_ignored;

static void keep_statuses(void) {
    struct sigaction action;
    if (sigaction(SIGCHLD, NULL, &action) != 0 || action.sa_handler != SIG_IGN) return;
    children_were_ignored = true;
    signal(SIGCHLD, SIG_DFL);
}

/* Where a standard stream is closed, any new descriptor may have its number. */
static int above_streams(int descriptor) {
    return fcntl(descriptor, F_DUPFD_CLOEXEC, STREAMS);
}

static void redirect(const Program *program) {
    FILE *const shared[STREAMS] = {stdin, stdout, stderr};
    FILE *const wanted[STREAMS] = {program->input, program->output, program->errors};
    int sources[STREAMS];
    for (int i = 0; i < STREAMS; i++) {
        if (wanted[i] == shared[i])
            sources[i] = -1;
        else
            sources[i] = above_streams(wanted[i] ? fileno(wanted[i])
                                                 : open("/dev/null", O_RDWR | O_CLOEXEC));
    }
    for (int i = 0; i < STREAMS; i++)
        if (sources[i] >= 0) dup2(sources[i], i);
}

static _Noreturn void become(const Program *program, int report) {
    if (report < STREAMS) report = above_streams(report);
    redirect(program);
    if (program->variable && program->value) setenv(program->variable, program->value, true);
    if (program->detached) setsid();
    if (children_were_ignored) signal(SIGCHLD, SIG_IGN);
    if (program->prepare) program->prepare(program->data);
    execvp(program->words[0], (char *const *)program->words);
    int error = errno;
    TEMP_FAILURE_RETRY(write(report, &error, sizeof error));
    _exit(EXIT_NOT_STARTED);
}

pid_t process_start(const Program *program) {
    int report[2];
    keep_statuses();
    if (pipe2(report, O_CLOEXEC) != 0) return PROCESS_NOT_STARTED;
    pid_t pid = fork();
    int error = errno;
    if (pid == 0) become(program, report[1]);
    close(report[1]);
    bool started = pid > 0 && TEMP_FAILURE_RETRY(read(report[0], &error, sizeof error)) == 0;
    close(report[0]);
    if (started) return pid;
    if (pid > 0) process_wait(pid);
    errno = error;
    return PROCESS_NOT_STARTED;
}

int process_wait(pid_t pid) {
    int status = W_EXITCODE(EXIT_FAILURE, 0);
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    return status;
}

int process_run(const Program *program) {
    pid_t pid = process_start(program);
    return pid == PROCESS_NOT_STARTED ? PROCESS_NOT_STARTED : process_wait(pid);
}

static char *read_to_end(int descriptor) {
    ARRAY(char) text = {0};
    for (ssize_t got = 1; got > 0; text.count += got > 0 ? got : 0) {
        array_reserve(&text, text.count + READ_SIZE);
        got = TEMP_FAILURE_RETRY(read(descriptor, text.at + text.count, READ_SIZE));
    }
    array_push(&text, '\0');
    return text.at;
}

char *process_output(Program program, int *status) {
    int ends[2];
    *status = PROCESS_NOT_STARTED;
    if (pipe2(ends, O_CLOEXEC) != 0) return NULL;
    program.output = fdopen(ends[1], "w");
    if (program.errors == stdout) program.errors = program.output;
    pid_t pid = program.output ? process_start(&program) : PROCESS_NOT_STARTED;
    int error = errno;
    if (program.output)
        fclose(program.output);
    else
        close(ends[1]);
    char *text = pid == PROCESS_NOT_STARTED ? NULL : read_to_end(ends[0]);
    close(ends[0]);
    if (text) *status = process_wait(pid);
    errno = error;
    return text;
}

bool process_first_line(Program program, char line[PROCESS_LINE_SIZE]) {
    int status;
    program.errors = stdout;
    char *text = process_output(program, &status);
    if (text)
        snprintf(line, PROCESS_LINE_SIZE, "%.*s", (int)strcspn(text, "\n"), text);
    else
        snprintf(line, PROCESS_LINE_SIZE, "%s: %s", program.words[0], strerror(errno));
    free(text);
    return status == 0;
}
