// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/program.h"

#include "os/procfs.h"
#include "util/memory.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

int start_program(Job *job, const char *const *words, Error *error) {
    if (job_start(job, words, false)) return 0;
    int cause = errno;
    if (cause == ENOENT && !strchr(words[0], '/') && access(words[0], X_OK) == 0)
        refuse(error, "%s is not on PATH; write ./%s", words[0], words[0]);
    else
        refuse(error, "cannot run %s: %s", words[0], strerror(cause));
    return cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

char *command_now(pid_t pid) {
    char text[4096];
    ssize_t length = task_read_once(pid, pid, "cmdline", text, sizeof text);
    while (length > 0 && !text[length - 1]) length--;
    if (length <= 0) return NULL;
    for (ssize_t i = 0; i < length; i++)
        if (!text[i]) text[i] = ' ';
    return copy_string(text);
}

char *process_command(pid_t pid) {
    char *command = command_now(pid);
    for (int i = 0; !command && i < 20; i++) {
        usleep(1000);
        command = command_now(pid);
    }
    return command ? command : format_string("process %d", pid);
}
