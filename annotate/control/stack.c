// SPDX-License-Identifier: GPL-2.0-or-later
// `stack`: where each thread is now.
#include "control/channel.h"
#include "control/request.h"
#include "util/number.h"
#include "util/path.h"
#include "util/text.h"

#include <unistd.h>

static void print_text(const char *escaped, size_t length) {
    char *text = unescaped(escaped, length);
    text_put_safe(stdout, text);
    free(text);
}

// NUMBER running|blocked NAME
static void print_thread(const char *fields) {
    char *state;
    unsigned long number = strtoul(fields, &state, 10);
    state += *state == ' ';
    size_t length = strcspn(state, " ");
    const char *name = state + length + (state[length] == ' ');
    printf("Thread %lu%s", number, *name ? " (" : "");
    print_text(name, strlen(name));
    fputs(*name ? "), " : ", ", stdout);
    print_text(state, length);
    putchar('\n');
}

// REPEATS LINE FILE<TAB>FUNCTION
static void print_frame(const char *fields, const char *here) {
    char *file;
    uint64_t repeats = strtoull(fields, &file, 10);
    unsigned long line = strtoul(file, &file, 10);
    file += *file == ' ';
    size_t length = strcspn(file, "\t");
    const char *function = file + length + (file[length] == '\t');

    fputs("  ", stdout);
    print_text(function, strlen(function));
    if (length) {
        char *recorded = unescaped(file, length), *path = path_normalised(recorded);
        free(recorded);
        const char *relative = here ? path_inside(path, here) : NULL;
        fputs("  ", stdout);
        text_put_safe(stdout, relative ? relative : path);
        if (line) printf(":%lu", line);
        free(path);
    }
    if (repeats > 1) printf("  (%s deep)", grouped(repeats).text);
    putchar('\n');
}

bool control_stack(const Request *request, Error *error) {
    Answer answer;
    if (!ask_for(&request->run, "stack", &answer, error)) return false;
    char *here = getcwd(NULL, 0);
    array_each(line, &answer.lines) {
        if (starts_with(*line, "frame ")) print_frame(*line + strlen("frame "), here);
        if (!starts_with(*line, "thread ")) continue;
        if (line != answer.lines.at) putchar('\n');
        print_thread(*line + strlen("thread "));
    }
    free(here);
    answer_free(&answer);
    return true;
}
