/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calls annotate's helpers as its arguments say, for test_helpers.py to judge. */
#include "os/process.h"
#include "util/json.h"
#include "util/pattern.h"
#include "util/search.h"
#include "util/text.h"

#include <errno.h>
#include <unistd.h>

static void show_text(char **words) {
    for (; *words; words++) {
        text_put_safe(stdout, *words);
        printf(" %d\n", text_width(*words));
    }
}

static void show_json(char **words) {
    Json json = {.out = stdout, .spaced = true};
    json_object(&json, NULL);
    json_signed(&json, "least", INT64_MIN);
    json_break_each(&json, " ");
    json_array(&json, "none");
    json_end(&json);
    json_array(&json, "rows");
    json_break_each(&json, "  ");
    for (; *words; words++) {
        json_object(&json, NULL);
        json_text(&json, *words, *words);
        json_number(&json, "before", json_count(&json));
        json_end(&json);
    }
    json_break(&json, " ");
    json_end(&json);
    json_null(&json, "nothing");
    json_end(&json);
}

/* How many letters of the first word are at most each letter of the second. */
static void show_ranks(char **words) {
    for (const char *key = words[1]; *key; key++)
        printf("%zu\n", rank_among(letter, words[0], strlen(words[0]), *letter <= *key));
}

static void show_patterns(char **words) {
    for (; *words; words++) {
        char *problem, *name = pattern_expand(*words, 42, &problem);
        char *quoted = pattern_quote(*words), *none, *same = pattern_expand(quoted, 42, &none);
        printf("%s|%s\n", name ? name : problem, same ? same : "");
        free_each(problem, name, quoted, none, same);
    }
}

static void show_output(char **words) {
    FILE *out = fdopen(dup(STDOUT_FILENO), "w");
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) close(stream);
    int status;
    char *text = process_output((Program){(const char **)words, .errors = stdout}, &status);
    fprintf(out, "%d %s", status, text ? text : strerror(errno));
    fclose(out);
    free(text);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*show)(char **words);
    } modes[] = {{"text", show_text},
                 {"json", show_json},
                 {"ranks", show_ranks},
                 {"patterns", show_patterns},
                 {"output", show_output}};
    for (size_t i = 0; argc > 1 && i < COUNT_OF(modes); i++)
        if (strcmp(argv[1], modes[i].name) == 0) modes[i].show(argv + 2);
    return 0;
}
