/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Usage: fuzz SEED ROUNDS PROFILE...
 *
 * Each round damages one of the profiles, writes it to fuzz.out, and shows it in every view, in a
 * child process. The child must finish, or refuse the file, within a few seconds. */
#include "cli/load.h"
#include "symbolise/write_seal.h"
#include "util/path.h"
#include "views/views.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LARGEST = 1 << 20, SECONDS = 20 };

static char text[2 * LARGEST];
static size_t size;

static size_t below(size_t limit) {
    return limit ? (size_t)random() % limit : 0;
}

static void replace(size_t start, size_t end, const char *with, size_t length) {
    if (size - (end - start) + length > sizeof text) return;
    char *copy = memcpy(allocate(length, 1), with, length);
    memmove(text + start + length, text + end, size - end);
    memcpy(text + start, copy, length);
    size = size - (end - start) + length;
    free(copy);
}

static size_t start_of(size_t at, const char *separators) {
    while (at && !strchr(separators, text[at - 1])) at--;
    return at;
}

static size_t end_of(size_t at, const char *separators) {
    while (at < size && !strchr(separators, text[at])) at++;
    return at;
}

static void damage(void) {
    static const char *const words[] = {"0",
                                        "1",
                                        "2",
                                        "3",
                                        "4",
                                        "5",
                                        "8",
                                        "12",
                                        "-",
                                        "-1",
                                        "+1",
                                        "+9",
                                        "*",
                                        "=",
                                        "c",
                                        "s",
                                        "i",
                                        "k",
                                        "j",
                                        "(1)",
                                        "(2)",
                                        "",
                                        "2147483647",
                                        "-2147483647",
                                        "4294967295",
                                        "4611686018427387904",
                                        "18446744073709551615",
                                        "0xffffffffffffffff",
                                        "zzzz",
                                        "\\x00",
                                        "\\x1b[",
                                        "\xff\xc3",
                                        "<",
                                        ">",
                                        "a<b>(c)",
                                        "operator",
                                        "<impl a for",
                                        "<a as b>::c",
                                        "_ZN1aE",
                                        "_R",
                                        "../.."};
    size_t at = below(size), line = start_of(at, "\n"), line_end = end_of(at, "\n");
    size_t other = start_of(below(size), "\n");
    const char *word = words[below(below(2) ? 8 : COUNT_OF(words))];
    line_end += line_end < size;
    switch (below(8)) {
    case 0:
        replace(line, line_end, "", 0);
        break;
    case 1:
        replace(other, other, text + line, line_end - line);
        break;
    case 2:
        replace(at, at + (at < size), (char[]){(char)below(256)}, 1);
        break;
    case 3:
        replace(at, at, word, strlen(word));
        break;
    default:
        replace(start_of(at, " =\n"), end_of(at, " \n"), word, strlen(word));
    }
}

static void choose_filters(Options *options) {
    static const char *const names[] = {"*", "main", "*e*"};
    if (!below(4)) array_push(&options->filters.focus, names[below(COUNT_OF(names))]);
    if (!below(4)) array_push(&options->filters.hide, names[below(COUNT_OF(names))]);
    if (!below(4)) array_push(&options->filters.mine, "*");
    if (!below(8)) options->filters.event = "wait";
    if (!below(8)) options->filters.thread = 1;
    if (!below(4)) options->top = (double)below(4);
    if (!below(4)) options->threshold = 10 * (double)below(3);
    options->filters.split_threads = !below(4);
    options->inverted = !below(4);
    options->full_names = !below(8);
}

/* Those that may refuse a sound profile come last. */
static void show_every_view(void) {
    static const char *const names[] = {"summary", "lines", "loops",   "functions",  "tree",
                                        "source",  "flame", "regions", "folded",     "json",
                                        "svg",     "html",  "dot",     "speedscope", "pprof",
                                        "callers", "trace"};
    Options options = options_default();
    Strings paths = {(const char *[]){"fuzz.out"}, 1, 1};
    choose_filters(&options);
    Profile *profile = load_profiles(&paths, &options);
    FILE *out = fopen("/dev/null", "w");
    write_seals(profile, NULL);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        options.view = view_named(names[i]);
        options.view_argument = options.view->flags & VIEW_NEEDS_ARGUMENT ? "*" : NULL;
        if (strcmp(names[i], "trace") == 0 && !profile->timeline.present) break;
        Report report = report_new(profile, &options, out);
        report.width = 40 + (int)below(120);
        options.view->print(&report);
        report_free(&report);
    }
    profile_free(profile);
}

static void write_input(const char *path) {
    FILE *file = fopen(path, "w");
    if (!file || fwrite(text, 1, size, file) != size || fclose(file)) fail("cannot write %s", path);
}

/* Returns the child's wait status. Its messages go to fuzz.log. */
static int try_round(void) {
    write_input("fuzz.out");
    pid_t child = fork();
    if (!child) {
        alarm(SECONDS);
        if (!freopen("fuzz.log", "w", stderr)) _exit(1);
        show_every_view();
        _exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 4) fail("usage: fuzz SEED ROUNDS PROFILE...");
    long rounds = strtol(argv[2], NULL, 10), shown = 0;
    srandom(strtoul(argv[1], NULL, 10));
    for (long round = 0; round < rounds; round++) {
        int64_t modified;
        char *sample = read_small_file(argv[3 + below(argc - 3)], LARGEST, &size, &modified);
        if (!sample) fail("cannot read a sample");
        memcpy(text, sample, size);
        free(sample);
        for (size_t count = 1 + below(4); count; count--) damage();
        int status = try_round();
        shown += !status;
        if (!status || (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_BAD_INPUT)) continue;
        write_input("fuzz.failed");
        printf("round %ld ended with status %#x: see fuzz.failed and fuzz.log\n", round, status);
        return 1;
    }
    printf("%ld shown, %ld refused\n", shown, rounds - shown);
    return 0;
}
