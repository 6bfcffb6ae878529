// SPDX-License-Identifier: GPL-2.0-or-later
#include "control/request.h"

#include "config.h"
#include "util/text.h"

#include <getopt.h>
#include <limits.h>

static const struct {
    const char *name;
    Control *run;
    const char *options; // the letters of those that apply
    const char *help;
} commands[] = {
    {"list", control_list, "", "your runs in progress"},
    {"status", control_status, "", "what the run is counting, and how much so far"},
    {"stack", control_stack, "", "each thread's stack now"},
    {"top", control_top, "inmN", "what has been hot since the last refresh"},
    {"dump", control_dump, "", "write the costs since the last dump to a profile; takes a LABEL"},
    {"zero", control_switch, "", "forget the costs since the last dump"},
    {"start", control_switch, "", "start counting"},
    {"stop", control_switch, "", "stop counting; the program runs on"},
    {"serve", control_serve, "pomN", "a page with Record and Stop buttons"},
};

static const struct option long_options[] = {{"interval", required_argument, NULL, 'i'},
                                             {"count", required_argument, NULL, 'n'},
                                             {"port", required_argument, NULL, 'p'},
                                             {"open", no_argument, NULL, 'o'},
                                             {"mine", required_argument, NULL, 'm'},
                                             {"not-mine", required_argument, NULL, 'N'},
                                             {"help", no_argument, NULL, 'h'},
                                             {"version", no_argument, NULL, 'V'},
                                             {0}};

static bool print_help(const Request *request, Error *error) {
    (void)request, (void)error;
    puts("Usage: flamegrind_control [PID] COMMAND [OPTION...]\n"
         "Talk to a program that runs under Flamegrind. With one run, no PID is needed.\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        printf("  %-8s%s\n", commands[i].name, commands[i].help);
    puts("\n  --interval=SECONDS  top: the time between refreshes (2)\n"
         "  --count=N           top: stop after N refreshes\n"
         "  --port=N            serve: listen on this port of 127.0.0.1 (any free one)\n"
         "  --open              serve: show the page in the browser\n"
         "  --mine=GLOB         top, serve: these source files are your code\n"
         "  --not-mine=GLOB     top, serve: these are not\n"
         "  --help, --version");
    return true;
}

static bool print_version(const Request *request, Error *error) {
    (void)request, (void)error;
    puts("flamegrind_control " PACKAGE_VERSION);
    return true;
}

static bool take_number(const char *what, const char *text, double least, double most,
                        double *number, Error *error) {
    char *end;
    *number = strtod(text, &end);
    return (end != text && !*end && *number >= least && *number <= most) ||
           refuse(error, "%s takes a number from %.10g to %.10g, not `%s`", what, least, most,
                  text);
}

static bool take_whole(const char *what, const char *text, long least, long most, long *whole,
                       Error *error) {
    double number;
    if (text[strspn(text, "0123456789")])
        return refuse(error, "%s takes a whole number, not `%s`", what, text);
    if (!take_number(what, text, (double)least, (double)most, &number, error)) return false;
    *whole = (long)number;
    return true;
}

static bool take_option(Request *request, int letter, const char *word, Error *error) {
    switch (letter) {
    case 'i':
        return take_number("--interval", optarg, 0.1, 86400, &request->interval, error);
    case 'n':
        return take_whole("--count", optarg, 1, INT_MAX, &request->count, error);
    case 'p':
        return take_whole("--port", optarg, 0, 65535, &request->port, error);
    case 'o':
        request->options.open = true;
        return true;
    case 'm':
        array_push(&request->options.report.filters.mine, optarg);
        return true;
    case 'N':
        array_push(&request->options.report.filters.not_mine, optarg);
        return true;
    case 'h':
    case 'V':
        request->command = letter == 'h' ? print_help : print_version;
        return true;
    case ':':
        return refuse(error, "%s needs a value; see --help", word);
    default:
        return refuse(error, "there is no option %s; see --help", word);
    }
}

// `given` says which of the long options were.
static bool take_command(Request *request, char **word, const bool *given, Error *error) {
    if (!*word)
        return refuse(error,
                      "give a command: list, status, stack, top, dump, zero, start, stop or serve");
    size_t chosen = 0;
    while (chosen < COUNT_OF(commands) && strcmp(commands[chosen].name, *word) != 0) chosen++;
    if (chosen == COUNT_OF(commands))
        return refuse(error, "there is no command `%s`; see --help", *word);
    const char *name = request->name = *word++;
    request->command = commands[chosen].run;
    request->needs_run = request->command != control_list;
    if (*word && request->command == control_dump) request->label = *word++;
    if (*word)
        return refuse(error, "%s does not take `%s`; the PID goes before the command", name, *word);
    for (size_t i = 0; long_options[i].name; i++)
        if (given[i] && !strchr(commands[chosen].options, long_options[i].val))
            return refuse(error, "--%s does not apply to %s; see --help", long_options[i].name,
                          name);
    if (request->label && (strlen(request->label) > 500 || strpbrk(request->label, "\r\n")))
        return refuse(error, "a label is one line of at most 500 bytes");
    return true;
}

bool request_parse(Request *request, int argc, char **argv, Error *error) {
    *request = (Request){.interval = 2, .options = options_default()};
    bool given[COUNT_OF(long_options)] = {false};
    for (int letter, index = 0;
         (letter = getopt_long(argc, argv, ":h", long_options, &index)) > 0;) {
        const char *word =
            letter == '?' && optopt ? (char[]){'-', (char)optopt, 0} : argv[optind - 1];
        if (!take_option(request, letter, word, error)) return false;
        if (request->command) return true;
        given[index] = true;
    }
    char **word = argv + optind;
    long pid = 0;
    if (*word && **word >= '0' && **word <= '9' &&
        !take_whole("PID", *word++, 1, INT_MAX, &pid, error))
        return false;
    request->pid = (pid_t)pid;
    return take_command(request, word, given, error);
}
