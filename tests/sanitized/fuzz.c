/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Usage: fuzz views|diff SEED ROUNDS PROFILE...
 *
 * Each round damages one of the profiles, writes it to fuzz.out, and shows it in every view, or
 * compares it with another, fuzz.other. Every command must finish, or refuse, within a few seconds.
 *
 * This is linked into flamegrind_annotate with --wrap=main. A command is then a fork and a call of
 * the real main, which costs far less than starting the sanitizers anew. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { LARGEST = 1 << 20, SECONDS = 20, MOST_WORDS = 32, GATE_FAILED = 1, REFUSED = 2 };

typedef struct {
    const char *words[MOST_WORDS];
    int count;
} Command;

int __real_main(int argc, char **argv);

static char text[2 * LARGEST];
static size_t size;

static size_t below(size_t limit) {
    return limit ? (size_t)random() % limit : 0;
}

static void replace(size_t start, size_t end, const char *with, size_t length) {
    if (size - (end - start) + length > sizeof text) return;
    char *copy = malloc(length + 1);
    if (!copy) abort();
    memcpy(copy, with, length);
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

static void read_input(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file) abort();
    size = fread(text, 1, LARGEST, file);
    fclose(file);
}

static void write_input(const char *path, size_t damages) {
    while (damages--) damage();
    FILE *file = fopen(path, "w");
    if (!file || fwrite(text, 1, size, file) != size || fclose(file)) abort();
}

static Command with(Command command, const char *word) {
    command.words[command.count++] = word;
    return command;
}

static Command with_filters(Command command) {
    static const char *const filters[] = {
        "--focus=*",     "--focus=main",   "--focus=*e*",  "--hide=*",     "--hide=main",
        "--hide=*e*",    "--mine=*",       "--not-mine=*", "--event=wait", "--thread=1",
        "--threads",     "--inverted",     "--top=0",      "--top=1",      "--top=3",
        "--threshold=0", "--threshold=20", "--full-names", "--all-frames", "--color=always"};
    for (size_t count = below(4); count; count--)
        command = with(command, filters[below(COUNT_OF(filters))]);
    return command;
}

/* Whether the command showed something. Ends the fuzzer if it did worse than refuse. */
static bool shows(Command command, bool has_gate) {
    char width[8];
    snprintf(width, sizeof width, "%zu", 40 + below(120));
    pid_t child = fork();
    if (!child) {
        alarm(SECONDS);
        setenv("COLUMNS", width, 1);
        if (!freopen("/dev/null", "w", stdout) || !freopen("fuzz.log", "w", stderr)) abort();
        _exit(__real_main(command.count, (char **)command.words));
    }
    int status = -1;
    waitpid(child, &status, 0);
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (code == 0 || (has_gate && code == GATE_FAILED)) return true;
    if (code == REFUSED) return false;
    printf("status %#x from COLUMNS=%s", status, width);
    for (int i = 0; i < command.count; i++) printf(" '%s'", command.words[i]);
    putchar('\n');
    exit(1);
}

static bool show_every_view(Command command) {
    static const char *const views[] = {
        "--lines", "--loops",      "--functions", "--tree",  "--callers=*", "--source",
        "--flame", "--regions",    "--folded",    "--json",  "--svg",       "--html",
        "--dot",   "--speedscope", "--pprof",     "--trace", "--seal"};
    command = with(command, "fuzz.out");
    if (!shows(with_filters(command), false)) return false;
    for (size_t i = 0; i < COUNT_OF(views); i++)
        shows(with(with_filters(command), views[i]), false);
    return true;
}

static bool compare_in_every_view(Command command) {
    static const char *const views[] = {"--lines", "--functions", "--tree",    "--json",
                                        "--svg",   "--html",      "--markdown"};
    Command against = with(with(command, "--against=fuzz.other"), "fuzz.out");
    command = below(2) ? with(with(command, "--diff=fuzz.other"), "fuzz.out")
                       : with(with(command, "--diff=fuzz.out"), "fuzz.other");
    if (!shows(with_filters(command), false)) return false;
    for (size_t i = 0; i < COUNT_OF(views); i++)
        shows(with(with_filters(command), views[i]), false);
    shows(with(with_filters(command), "--fail-above=1"), true);
    shows(with_filters(against), false);
    return true;
}

int __wrap_main(int argc, char **argv) {
    if (argc < 5) return REFUSED;
    bool comparing = strcmp(argv[1], "diff") == 0;
    long rounds = strtol(argv[3], NULL, 10), shown = 0;
    Command command = {{"flamegrind_annotate"}, 1};
    srandom(strtoul(argv[2], NULL, 10));
    for (long round = 0; round < rounds; round++) {
        const char *sample = argv[4 + below(argc - 4)];
        read_input(sample);
        write_input("fuzz.out", 1 + below(comparing ? 2 : 4));
        read_input(below(3) ? sample : argv[4 + below(argc - 4)]);
        write_input("fuzz.other", !below(4));
        shown += comparing ? compare_in_every_view(command) : show_every_view(command);
    }
    printf("%ld shown, %ld refused\n", shown, rounds - shown);
    return 0;
}
