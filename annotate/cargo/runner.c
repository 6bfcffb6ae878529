/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What Cargo starts in place of each program. It records one binary, and exits. */
#include "cargo/cargo.h"
#include "cargo/journal.h"
#include "launch/launch.h"
#include "sample/sample.h"
#include "util/path.h"
#include "util/text.h"

#include <errno.h>
#include <unistd.h>

enum { HASH_LENGTH = 16 };

static Arena kept;

static const char *text_of(const Journal *journal, EntryKind kind) {
    array_each(entry, &journal->entries) if (**entry == (char)kind) return *entry + 1;
    fail("the journal in " JOURNAL_VARIABLE " is incomplete; run flamegrind cargo again");
}

/* For a name pattern, in which % is special. */
static const char *literally(const char *text) {
    const char *percent = strchr(text, '%');
    if (!percent) return text;
    return arena_format(&kept, "%.*s%%%%%s", (int)(percent - text), text, literally(percent + 1));
}

/* deps/parse-0123456789abcdef was built from the target `parse`. */
static const char *target_name(const char *binary) {
    const char *name = base_name(binary), *dash = strrchr(name, '-');
    bool has_hash = dash && strlen(dash + 1) == HASH_LENGTH &&
                    strspn(dash + 1, "0123456789abcdef") == HASH_LENGTH;
    return has_hash ? arena_copy(&kept, name, (size_t)(dash - name)) : name;
}

static const char *with_target(const char *pattern, const char *target) {
    for (const char *at = pattern; (at = strchr(at, '%')) && at[1]; at += 2)
        if (at[1] == 't')
            return arena_format(&kept, "%.*s%s%s", (int)(at - pattern), pattern, literally(target),
                                with_target(at + 2, target));
    return pattern;
}

static bool is_taken(const Journal *journal, const char *name) {
    array_each(entry, &journal->entries) {
        if (**entry == ENTRY_BINARY && strcmp(*entry + 1, name) == 0) return true;
    }
    return false;
}

/* Returns the name that the profile belongs under. Cargo may have changed the directory. */
static const char *choose_file(Options *options, const Journal *journal) {
    const char *unnamed =
        arena_format(&kept, "%s/flamegrind.out.%%p", literally(text_of(journal, ENTRY_DIRECTORY)));
    const char *name = unnamed;
    if (options->out_file) {
        name = with_target(options->out_file, target_name(options->operands.at[0]));
        if (*name != '/' && !starts_with(name, "%q"))
            name = arena_format(&kept, "%s/%s", literally(text_of(journal, ENTRY_START)), name);
    }
    options->out_file = is_taken(journal, name) ? unnamed : name;
    const char *option = "--flamegrind-out-file";
    array_each(word, &options->tool_options) {
        if (starts_with(*word, "--callgrind-out-file")) option = "--callgrind-out-file";
    }
    array_push(&options->tool_options, arena_format(&kept, "%s=%s", option, options->out_file));
    return name;
}

static bool has_word(const Strings *words, const char *start) {
    array_each(word, words) if (starts_with(*word, start)) return true;
    return false;
}

static bool file_holds(const char *path, const char *text) {
    size_t size;
    int64_t modified;
    char *bytes = read_small_file(path, SIZE_MAX - 1, &size, &modified);
    bool holds = bytes && memmem(bytes, size, text, strlen(text));
    free(bytes);
    return holds;
}

/* Criterion repeats each benchmark for a length of time, and then does statistics. Its test mode
 * runs each once. */
static void fix_criterions_work(Options *options, const Journal *journal) {
    Strings *words = &options->operands;
    if (!has_word(words, "--bench") || !file_holds(words->at[0], "CRITERION_HOME")) return;
    /* Or it runs `cargo metadata` to find a place for results, and the gate refuses that child. */
    setenv("CRITERION_HOME", arena_format(&kept, "%s/criterion", text_of(journal, ENTRY_DIRECTORY)),
           false);
    if (!options->sample && !has_word(&options->tool_options, "--toggle-collect") &&
        !has_word(&options->tool_options, "--collect-") &&
        !has_word(&options->tool_options, "--instr-atstart"))
        array_push(&options->tool_options, "--collect-within=*criterion*Bencher*iter*");
    if (has_word(words, "--test") || has_word(words, "--profile-time") || has_word(words, "--list"))
        return;
    array_push(words, options->sample ? "--profile-time=3" : "--test");
}

static Options take_options(const Journal *journal, char **command) {
    Strings arguments = journal_texts(journal, ENTRY_ARGUMENT);
    array_push(&arguments, NULL);
    Options options =
        options_parse(COMMAND_LAUNCHER, (int)arguments.count - 1, (char **)arguments.at);
    array_free(&arguments);
    options.operands.count = 0;
    for (; *command; command++) array_push(&options.operands, *command);
    fix_criterions_work(&options, journal);
    array_push(&options.operands, NULL);
    options.operands.count--;
    return options;
}

int cargo_runner(char **command) {
    static Journal journal;
    static Options options;
    static Strings profiles;
    program_invocation_short_name = (char *)"flamegrind"; /* not /proc/PID/exe */
    const char *path = getenv(JOURNAL_VARIABLE);
    if (!path || !*command) fail(CARGO_RUNNER_OPTION " is for Cargo; run flamegrind cargo run");
    /* rustdoc deletes a documentation test as soon as it has run. */
    if (strcmp(base_name(*command), "rust_out") == 0) {
        execv(*command, command);
        fail("cannot run %s: %s", *command, strerror(errno));
    }
    journal = journal_open(path);
    if (!journal.file) fail("cannot open %s: %s", path, strerror(errno));
    array_each(entry, &journal.entries) if (**entry == ENTRY_VARIABLE) unsetenv(*entry + 1);
    options = take_options(&journal, command);
    journal_add(&journal, ENTRY_BINARY, choose_file(&options, &journal));
    fflush(journal.file);

    int ended;
    Error error;
    bool recorded = (options.sample ? sample_run : launch_run)(&options, &profiles, &ended, &error);
    if (!recorded) fail("%s", error.text);
    array_each(profile, &profiles) {
        char *whole = realpath(*profile, NULL);
        if (whole) journal_add(&journal, ENTRY_PROFILE, whole);
        free(whole);
    }
    if (!journal_close(&journal)) fail("cannot list the profiles: %s", strerror(errno));
    return launch_end_like(ended);
}
