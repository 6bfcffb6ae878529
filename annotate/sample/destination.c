// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/destination.h"

#include "util/output.h"
#include "util/pattern.h"

#include <string.h>
#include <unistd.h>

// A second look at one process must not replace the first.
static char *unused_path(pid_t pid) {
    for (pid_t number = pid;; number = number == pid ? getpid() + (pid == getpid()) : number + 1) {
        char *path = format_string("flamegrind.out.%d", number);
        if (access(path, F_OK) != 0) return path;
        free(path);
    }
}

static char *path_for(const char *pattern, pid_t pid, Error *error) {
    if (!pattern) return unused_path(pid);
    char *problem,
        *path = pattern_expand(strcmp(pattern, "-") == 0 ? "./-" : pattern, pid, &problem);
    if (!path) refuse(error, "--flamegrind-out-file %s", problem);
    free(problem);
    return path;
}

bool destination_check(const char *pattern, pid_t pid, Error *error) {
    Output output;
    char *path = path_for(pattern, pid, error);
    bool writable = path && output_begin(&output, path, error);
    if (writable) output_discard(&output);
    free(path);
    return writable;
}

char *destination_write(const char *pattern, const Recording *recording, const RunFacts *run,
                        Error *error) {
    Output output;
    char *path = path_for(pattern, run->pid, error);
    if (path && output_begin(&output, path, error)) {
        write_profile(output.file, recording, run);
        if (output_finish(&output, error)) return path;
    }
    free(path);
    return NULL;
}
