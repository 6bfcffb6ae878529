/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/cargo_words.h"

#include "util/text.h"

static const char *const subcommands[] = {"run", "r", "test", "t", "bench", NULL};
static const char *const options_with_values[] = {"--bin",
                                                  "--example",
                                                  "--test",
                                                  "--bench",
                                                  "--package",
                                                  "--exclude",
                                                  "--features",
                                                  "--profile",
                                                  "--target",
                                                  "--target-dir",
                                                  "--jobs",
                                                  "--color",
                                                  "--config",
                                                  "--message-format",
                                                  "--manifest-path",
                                                  "--lockfile-path",
                                                  "-p",
                                                  "-j",
                                                  "-F",
                                                  "-Z",
                                                  "-C",
                                                  NULL};
static const char *const shared_options[] = {"--quiet", "--timings", NULL};
static const char *const questions[] = {"--help", "--version", NULL};
static const char *const profile_choices[] = {"--release", "-r", "--profile", NULL};

/* Up to its `=`, if it has one. */
static bool is_among(const char *word, const char *const *list) {
    size_t length = strcspn(word, "=");
    for (; *list; list++)
        if (strlen(*list) == length && strncmp(word, *list, length) == 0) return true;
    return false;
}

static bool value_follows(const char *word) {
    return is_among(word, options_with_values) && !strchr(word, '=');
}

static bool is_option(const char *word) {
    return word[0] == '-' || word[0] == '+';
}

bool is_cargo_run(char *const *words) {
    if (strcmp(base_name(*words), "cargo") != 0) return false;
    for (words++; *words && is_option(*words); words++) words += value_follows(*words) && words[1];
    return *words && (is_among(*words, subcommands) || strcmp(*words, "flamegrind") == 0);
}

static bool is_for_us(const CargoWords *cargo, const char *word, bool (*is_ours)(const char *)) {
    if (cargo->rest_is_cargos) return false;
    if (!starts_with(word, "--")) return starts_with(word, "-o");
    if (is_among(word, options_with_values) || is_among(word, shared_options)) return false;
    if (is_among(word, questions)) return !cargo->subcommand;
    return strchr(word, '=') || is_ours(word + 2);
}

static void take_operand(CargoWords *cargo, const char *word) {
    if (!cargo->subcommand && !cargo->is_plugin && strcmp(word, "flamegrind") == 0) {
        cargo->is_plugin = true;
        return;
    }
    if (!cargo->subcommand && is_among(word, subcommands))
        cargo->subcommand = word;
    else /* the first of the program's arguments; for test and bench, only a filter */
        cargo->rest_is_cargos = !cargo->subcommand || *cargo->subcommand == 'r';
    array_push(&cargo->words, word);
}

void cargo_take_words(CargoWords *cargo, char ***next, bool (*is_ours)(const char *name)) {
    while (**next && !is_for_us(cargo, **next, is_ours)) {
        const char *word = *(*next)++;
        if (cargo->words.count && !cargo->rest_is_cargos && !is_option(word)) {
            take_operand(cargo, word);
            continue;
        }
        array_push(&cargo->words, word);
        cargo->rest_is_cargos |= strcmp(word, "--") == 0;
        if (value_follows(word) && **next && ***next != '-') array_push(&cargo->words, *(*next)++);
    }
}

static size_t index_of(const Strings *words, const char *const *options) {
    for (size_t i = 0; i < words->count && strcmp(words->at[i], "--") != 0; i++)
        if (is_among(words->at[i], options)) return i;
    return words->count;
}

void cargo_complete_words(CargoWords *cargo) {
    if (cargo->subcommand) return;
    Strings given = cargo->words;
    size_t first = given.count > 1 && *given.at[1] == '+' ? 2 : 1;
    cargo->words = (Strings){0};
    for (size_t i = 0; i < first; i++) array_push(&cargo->words, given.at[i]);
    array_push(&cargo->words, cargo->subcommand = "run");
    if (index_of(&given, profile_choices) == given.count) array_push(&cargo->words, "--release");
    for (size_t i = first; i < given.count; i++) array_push(&cargo->words, given.at[i]);
    array_free(&given);
}

const char *cargo_option_value(const Strings *words, const char *option) {
    size_t i = index_of(words, (const char *[]){option, NULL});
    if (i == words->count) return NULL;
    const char *equals = strchr(words->at[i], '=');
    return equals ? equals + 1 : i + 1 < words->count ? words->at[i + 1] : NULL;
}
