/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/option_table.h"

#include "cli/views.h"

#include <string.h>

#define AT(field) offsetof(Options, field)

enum { BOTH = COMMAND_ANNOTATE | COMMAND_LAUNCHER, LAUNCHER = COMMAND_LAUNCHER, HELP_COLUMN = 27 };

const Option option_table[] = {
    {"top", "N", TAKES_WHOLE_NUMBER, AT(report.top), BOTH, "show at most N rows; 0 for all",
     "Filters"},
    {"threshold", "PERCENT", TAKES_NUMBER, AT(report.threshold), BOTH, "leave out what costs less",
     NULL},
    {"sort", "COLUMN", TAKES_TEXT, AT(report.sort), BOTH, "rank a table by this column", NULL},
    {"focus", "FN", TAKES_TEXTS, AT(report.filters.focus), BOTH,
     "keep only stacks that hold FN, or FILE:LINE", NULL},
    {"hide", "FN", TAKES_TEXTS, AT(report.filters.hide), BOTH,
     "drop FN's frames; its callers take its cost", NULL},
    {"mine", "GLOB", TAKES_TEXTS, AT(report.filters.mine), BOTH, "count these files as your code",
     NULL},
    {"not-mine", "GLOB", TAKES_TEXTS, AT(report.filters.not_mine), BOTH,
     "count these files as a library", NULL},
    {"event", "NAME", TAKES_TEXT, AT(report.filters.event), BOTH,
     "show another event, such as cycles, D1mr or wait", NULL},
    {"events", "A,B,C", TAKES_TEXTS, AT(report.events), BOTH,
     "side by side in --lines, --functions, --source", NULL},
    {"threads", NULL, TAKES_NOTHING, AT(report.filters.split_threads), BOTH, "keep threads apart",
     NULL},
    {"thread", "N", TAKES_THREAD, AT(report.filters.thread), BOTH, "show only thread N", NULL},
    {"inverted", NULL, TAKES_NOTHING, AT(report.inverted), BOTH,
     "put innermost frames first in trees and flames", NULL},

    {"all-frames", NULL, TAKES_NOTHING, AT(report.all_frames), BOTH,
     "skip no library frames in --tree and --flame", NULL},

    {"output", "FILE", TAKES_TEXT, AT(report.output), BOTH,
     "(-o) write here; the extension can pick the view", "Output"},
    {"open", NULL, TAKES_NOTHING, AT(open), BOTH, "show the result in a web browser", NULL},
    {"full-names", NULL, TAKES_NOTHING, AT(report.full_names), BOTH,
     "never shorten names and paths", NULL},
    {"color", "WHEN", TAKES_COLOR, AT(report.color), BOTH, "auto, always or never", NULL},
    {"quiet", NULL, TAKES_NOTHING, AT(quiet), BOTH, "(-q) print only a view that was asked for",
     NULL},

    {"source-dir", "DIR", TAKES_TEXTS, AT(report.sources.directories), BOTH,
     "look for sources here first", "Sources and binaries"},
    {"path-map", "OLD=NEW", TAKES_TEXTS, AT(report.sources.remaps), BOTH,
     "sources built in OLD are now in NEW", NULL},
    {"debug-dir", "DIR", TAKES_TEXTS, AT(report.debug_directories), BOTH,
     "look for binaries and debug files here too", NULL},
    {"debuginfod", NULL, TAKES_NOTHING, AT(report.sources.fetch), BOTH,
     "fetch debug files and sources from DEBUGINFOD_URLS", NULL},
    {"seal", NULL, TAKES_NOTHING, AT(seal), BOTH, "make the profile need no binaries or sources",
     NULL},
    {"no-seal-source", NULL, TAKES_NOTHING, AT(no_seal_source), BOTH,
     "leave your source text out of the seal", NULL},

    {"diff", "BASE", TAKES_TEXTS, AT(report.diff), BOTH,
     "show what changed since a profile or directory", "Comparing"},
    {"fail-above", "PERCENT", TAKES_NUMBER, AT(report.fail_above), BOTH,
     "exit with 1 if the total or a benchmark grew more", NULL},
    {"markdown", NULL, TAKES_NOTHING, AT(report.markdown), BOTH,
     "write the comparison for a pull request", NULL},

    {"sample", NULL, TAKES_NOTHING, AT(sample), LAUNCHER,
     "sample time at native speed, instead of counting", "Sampling"},
    {"attach", "PID", TAKES_WHOLE_NUMBER, AT(attach), LAUNCHER, "sample a running process", NULL},
    {"duration", "SECONDS", TAKES_NUMBER, AT(duration), LAUNCHER, "stop sampling after this long",
     NULL},
    {"frequency", "HZ", TAKES_WHOLE_NUMBER, AT(frequency), LAUNCHER, "samples a second", NULL},

    {"as-callgrind", NULL, TAKES_NOTHING, AT(as_callgrind), LAUNCHER,
     "run a harness whose valgrind --tool=callgrind is Flamegrind", "Benchmark harnesses"},

    {"libdir", NULL, TAKES_NOTHING, AT(libdir), LAUNCHER, "print the value for VALGRIND_LIB",
     "Installation"},
    {"doctor", NULL, TAKES_NOTHING, AT(doctor), LAUNCHER, "check the installation", NULL},
    {0},
};

static void print_entry(const char *name, const char *argument, bool optional, const char *help) {
    int used = printf("  --%s", name);
    if (argument) used += printf(optional ? "[=%s]" : "=%s", argument);
    printf("%*s%s\n", used < HELP_COLUMN ? HELP_COLUMN - used : 1, "", help);
}

static void print_recording_help(void) {
    puts("\nRecording (any other option goes to valgrind --tool=flamegrind; see its --help)");
    print_entry("flamegrind-out-file", "F", false, "name the profile; %p is the process id");
    print_entry("trace-children", "yes", false, "profile the programs that it runs, too");
    print_entry("timeline", "yes", false, "record calls in order, for --html and --trace");
    print_entry("toggle-collect", "FN", false, "count only inside FN");
}

void print_help(Command command) {
    if (command == COMMAND_LAUNCHER)
        puts("Usage: flamegrind [OPTION...] PROGRAM [ARGUMENT...]\n"
             "       flamegrind [OPTION...] cargo run|test|bench [CARGO-ARGUMENT...]\n"
             "       cargo flamegrind [run|test|bench] [OPTION...] [CARGO-ARGUMENT...]\n"
             "       flamegrind [OPTION...] --attach=PID\n"
             "Runs a program, then says on standard error which of your lines cost most.");
    else
        puts("Usage: flamegrind_annotate [VIEW] [OPTION...] [PROFILE...]\n"
             "Reports on the sum of the profiles, or on the newest run in this directory.");
    puts("\nViews");
    for (const View *view = views; view->name; view++)
        print_entry(view->name, view->argument, !(view->flags & VIEW_NEEDS_ARGUMENT), view->help);
    for (const Option *option = option_table; option->name; option++) {
        if (!(option->commands & command)) continue;
        if (option->section) printf("\n%s\n", option->section);
        print_entry(option->name, option->argument, option->takes == TAKES_COLOR, option->help);
    }
    if (command == COMMAND_LAUNCHER) print_recording_help();
    putchar('\n');
    print_entry("help", NULL, false, "print this");
    print_entry("version", NULL, false, "print the version");
}
