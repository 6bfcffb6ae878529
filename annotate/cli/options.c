/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/options.h"

#include "cli/cargo_words.h"
#include "cli/events.h"
#include "cli/option_table.h"
#include "cli/views.h"
#include "config.h"
#include "symbolise/fetch.h"
#include "util/text.h"
#include "views/browse/browse.h"

#include <math.h>

typedef struct {
    Command command;
    char **next; /* the arguments not yet taken, ending with NULL */
    Options options;
    const View *view;
} Parser;

Options options_default(void) {
    return (Options){.view = views,
                     .report = {.top = -1, .threshold = -1, .fail_above = -1},
                     .attach = -1,
                     .duration = -1,
                     .frequency = -1};
}

static double number_from(const Option *option, const char *text) {
    char *end;
    double number = strtod(text, &end);
    bool whole = option->takes != TAKES_NUMBER, percent = strcmp(option->argument, "PERCENT") == 0;
    bool written = end > text;
    if (percent && *end == '%') end++;
    if (!written || *end || !(number >= 0 && number < 1e15) || (whole && number != floor(number)))
        fail("--%s takes a %snumber that is not negative, such as --%s=%s, not \"%s\"",
             option->name, whole ? "whole " : "", option->name, whole ? "20" : "1.5", text);
    return number;
}

static ColorChoice color_from(const char *text) {
    if (!text || strcmp(text, "always") == 0 || strcmp(text, "yes") == 0) return COLOR_ALWAYS;
    if (strcmp(text, "never") == 0 || strcmp(text, "no") == 0) return COLOR_NEVER;
    if (strcmp(text, "auto") != 0) fail("--color takes auto, always or never, not \"%s\"", text);
    return COLOR_AUTO;
}

/* A value follows `=`, or is the next argument. */
static const char *needed_value(Parser *parser, const char *name, const char *argument,
                                const char *value) {
    if (!value && *parser->next && !starts_with(*parser->next, "--")) value = *parser->next++;
    if (!value || !*value) fail("--%s needs a value: --%s=%s", name, name, argument);
    return value;
}

static void set_option(Parser *parser, const Option *option, const char *value) {
    void *field = (char *)&parser->options + option->field;
    if (!(option->commands & parser->command))
        fail("--%s is an option of flamegrind; run flamegrind --%s", option->name, option->name);
    if (option->takes == TAKES_NOTHING && value) fail("--%s takes no value", option->name);
    if (option->takes != TAKES_NOTHING && option->takes != TAKES_COLOR)
        value = needed_value(parser, option->name, option->argument, value);
    switch (option->takes) {
    case TAKES_NOTHING:
        *(bool *)field = true;
        break;
    case TAKES_TEXT:
        *(const char **)field = value;
        break;
    case TAKES_TEXTS:
        array_push((Strings *)field, value);
        break;
    case TAKES_NUMBER:
    case TAKES_WHOLE_NUMBER:
        *(double *)field = number_from(option, value);
        break;
    case TAKES_THREAD:
        if (!(*(uint64_t *)field = (uint64_t)number_from(option, value)))
            fail("--thread: threads are numbered from 1");
        break;
    case TAKES_COLOR:
        *(ColorChoice *)field = color_from(value);
        break;
    }
}

static bool is_view(const View *view, const char *name) {
    return strcmp(view->name, name) == 0;
}

static void set_view(Parser *parser, const View *view, const char *value) {
    /* Compared regions can be written as JSON. */
    if (parser->view && ((is_view(view, "json") && is_view(parser->view, "regions")) ||
                         (is_view(view, "regions") && is_view(parser->view, "json")))) {
        parser->options.report.json = true;
        if (is_view(view, "json")) view = parser->view;
        parser->view = view;
    }
    if (parser->view && parser->view != view)
        fail("--%s and --%s are both views; choose one", parser->view->name, view->name);
    if (value && !view->argument)
        fail("--%s takes no value; to name a file, add -o %s", view->name, value);
    if (view->flags & VIEW_NEEDS_ARGUMENT)
        value = needed_value(parser, view->name, view->argument, value);
    parser->view = view;
    parser->options.report.view_argument = value && *value ? value : NULL;
}

static const Option *option_named(const char *name) {
    for (const Option *option = option_table; option->name; option++)
        if (strcmp(option->name, name) == 0) return option;
    return NULL;
}

static _Noreturn void print_and_exit(const Parser *parser, bool version) {
    if (version)
        printf("%s %s\n",
               parser->command == COMMAND_LAUNCHER ? "flamegrind" : "flamegrind_annotate",
               PACKAGE_VERSION);
    else
        print_help(parser->command);
    exit(0);
}

static void parse_long(Parser *parser, const char *word) {
    size_t length = strcspn(word + 2, "=");
    const char *value = word[2 + length] ? word + 3 + length : NULL;
    char *name = format_string("%.*s", (int)length, word + 2);
    if (strcmp(name, "help") == 0 || strcmp(name, "version") == 0)
        print_and_exit(parser, *name == 'v');
    if (view_named(name)) {
        set_view(parser, view_named(name), value);
    } else if (option_named(name)) {
        set_option(parser, option_named(name), value);
    } else if (parser->command == COMMAND_ANNOTATE) {
        fail("unknown option --%s; --help lists them", name);
    } else if (strcmp(name, "tool") == 0) {
        if (!value || strcmp(value, "flamegrind") != 0)
            fail("%s: for another tool, run valgrind itself", word);
    } else {
        if (strcmp(name, "flamegrind-out-file") == 0 || strcmp(name, "callgrind-out-file") == 0)
            parser->options.out_file = needed_value(parser, name, "FILE", value ? value : "");
        array_push(&parser->options.tool_options, word);
    }
    free(name);
}

static void parse_short(Parser *parser, const char *word) {
    if (word[1] == 'o')
        set_option(parser, option_named("output"), word[2] ? word + 2 : NULL);
    else if (strcmp(word, "-q") == 0)
        parser->options.quiet = true;
    else if (strcmp(word, "-h") == 0)
        print_and_exit(parser, false);
    else if (strcmp(word, "-v") == 0 && parser->command == COMMAND_LAUNCHER)
        array_push(&parser->options.tool_options, word);
    else
        fail("unknown option %s; --help lists them", word);
}

static void parse_option(Parser *parser, const char *word) {
    (word[1] == '-' ? parse_long : parse_short)(parser, word);
}

static bool is_ours(const char *name) {
    return view_named(name) || option_named(name);
}

static void parse_cargo_command(Parser *parser) {
    CargoWords cargo = {0};
    for (cargo_take_words(&cargo, &parser->next, is_ours); *parser->next;
         cargo_take_words(&cargo, &parser->next, is_ours))
        parse_option(parser, *parser->next++);
    cargo_complete_words(&cargo);
    parser->options.operands = cargo.words;
    parser->options.runs_cargo = true;
}

static void choose_view(Parser *parser) {
    Options *options = &parser->options;
    const View *view = parser->view;
    if (!view && options->report.output) view = view_for_path(options->report.output);
    if (!view && options->open) view = view_named("html");
    if (!view && options->report.inverted) view = view_named("tree");
    if (!view && options->report.events.count) view = view_named("lines");
    const char *output = options->report.diff.count ? options->report.output : NULL;
    bool is_table =
        view && is_view(view, "regions") && !options->report.json && !options->report.markdown;
    if (output && (!view || is_table) && ends_with(output, ".md")) options->report.markdown = true;
    if (output && is_table && ends_with(output, ".json")) options->report.json = true;
    options->view = view ? view : views;
    options->view_chosen = view || options->report.output || options->report.diff.count;
}

static void check_together(const Options *options) {
    if (options->report.threshold > 100) fail("--threshold is a percentage, at most 100");
    if (!options->report.diff.count &&
        (options->report.fail_above >= 0 || options->report.markdown))
        fail("--%s needs a profile to compare with: add --diff=BASE",
             options->report.markdown ? "markdown" : "fail-above");
    if (options->report.json && (!options->report.diff.count || options->report.markdown))
        fail("--%s and --json are both views; choose one",
             options->report.markdown ? "markdown" : "regions");
    if (options->report.diff.count && !options->view->compare)
        fail("--diff works with %s, not with --%s", comparing_views(0, "and"), options->view->name);
    if (options->report.markdown && !(options->view->flags & VIEW_TEXT))
        fail("--markdown goes with %s, not --%s", comparing_views(VIEW_TEXT, "or"),
             options->view->name);
    if (options->report.sort &&
        (!(options->view->flags & VIEW_SORTS) || options->report.diff.count))
        fail("--sort goes with --lines, --loops, --functions, --callers, --regions, --by or "
             "--quickfix, without --diff");
    if (options->open && options->report.output && strcmp(options->report.output, "-") == 0)
        fail("--open needs a file, not -o -");
    array_each(remap, &options->report.sources.remaps) if (!strchr(*remap, '='))
        fail("--path-map takes OLD=NEW, such as --path-map=/build=., not \"%s\"", *remap);
    if (!options->sample && options->attach < 0 &&
        (options->duration >= 0 || options->frequency >= 0))
        fail("--%s is for sampling: add --sample or --attach=PID",
             options->duration >= 0 ? "duration" : "frequency");
}

/* A run may take hours, and must not end in the news that there is no terminal. */
static void check_interactive(const Options *options, FILE *out) {
    const char *other = options->report.output            ? "-o"
                        : options->open                   ? "--open"
                        : options->report.markdown        ? "--markdown"
                        : options->report.fail_above >= 0 ? "--fail-above"
                                                          : NULL;
    if (other) fail("--%s is interactive; for %s, choose another view", options->view->name, other);
    if (options->report.sort) fail("--%s takes no --sort: the key s sorts", options->view->name);
    Error error;
    if (!can_browse(out, &error)) fail("%s", error.text);
}

Options options_parse(Command command, int argc, char **argv) {
    Parser parser = {.command = command, .next = argv + (argc > 0), .options = options_default()};
    Strings *operands = &parser.options.operands;
    for (bool ended = false; *parser.next;) {
        if (command == COMMAND_LAUNCHER && !operands->count && is_cargo_run(parser.next)) {
            parse_cargo_command(&parser);
            break;
        }
        const char *word = *parser.next++;
        if (ended || word[0] != '-' || !word[1]) {
            array_push(operands, word);
            ended |= command == COMMAND_LAUNCHER;
        } else if (strcmp(word, "--") == 0) {
            ended = true;
        } else {
            parse_option(&parser, word);
        }
    }
    array_push(operands, NULL);
    operands->count--;
    choose_view(&parser);
    settle_events(&parser.options);
    check_together(&parser.options);
    Error error;
    if (parser.options.report.sources.fetch && !fetch_prepare(&error)) fail("%s", error.text);
    if (parser.options.view->flags & VIEW_INTERACTIVE)
        check_interactive(&parser.options, command == COMMAND_LAUNCHER ? stderr : stdout);
    return parser.options;
}
