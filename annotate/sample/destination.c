// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/destination.h"

#include "util/output.h"
#include "util/text.h"

#include <unistd.h>

// Expands the `%` sequence that `rest` points at, as Valgrind does, and returns what follows it.
static const char *expand_one(FILE *out, const char *rest, pid_t pid) {
    const char *end = strchr(rest, '}');
    if (rest[1] == 'p' || rest[1] == 'n') {
        fprintf(out, "%d", rest[1] == 'p' ? pid : 1);
    } else if (rest[1] == '%') {
        fputc('%', out);
    } else if (starts_with(rest, "%q{") && end) {
        char *name = format_string("%.*s", (int)(end - rest - 3), rest + 3);
        const char *value = getenv(name);
        if (!value) fail("--flamegrind-out-file needs the variable %s; set it", name);
        fputs(value, out);
        free(name);
        return end + 1;
    } else {
        fail("--flamegrind-out-file has `%.2s`; write %%p, %%q{VARIABLE} or %%%%", rest);
    }
    return rest + 2;
}

static char *path_for(const char *pattern, pid_t pid) {
    if (!pattern) {
        // A second look at one process must not replace the first.
        for (pid_t number = pid;;
             number = number == pid ? getpid() + (pid == getpid()) : number + 1) {
            char *path = format_string("flamegrind.out.%d", number);
            if (access(path, F_OK) != 0) return path;
            free(path);
        }
    }
    if (!*pattern) fail("--flamegrind-out-file needs a file's name");
    char *path = NULL;
    size_t size;
    FILE *out = open_memstream(&path, &size);
    if (!out) fail("out of memory");
    if (strcmp(pattern, "-") == 0) fputs("./", out);
    for (const char *rest = pattern; *rest;) {
        if (*rest == '%')
            rest = expand_one(out, rest, pid);
        else
            fputc(*rest++, out);
    }
    fclose(out);
    return path;
}

void destination_check(const char *pattern, pid_t pid) {
    char *path = path_for(pattern, pid);
    Output output = output_open(path);
    output_discard(&output);
    free(path);
}

char *destination_write(const char *pattern, const Recording *recording, const RunFacts *run) {
    char *path = path_for(pattern, run->pid);
    Output output = output_open(path);
    write_profile(output.file, recording, run);
    output_close(&output);
    return path;
}
