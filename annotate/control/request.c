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

_Noreturn static void print_help(void) {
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
    exit(EXIT_SUCCESS);
}

static double number_between(const char *what, const char *text, double least, double most) {
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end || !(number >= least && number <= most))
        fail("%s takes a number from %.10g to %.10g, not `%s`", what, least, most, text);
    return number;
}

static long whole_between(const char *what, const char *text, long least, long most) {
    if (text[strspn(text, "0123456789")]) fail("%s takes a whole number, not `%s`", what, text);
    return (long)number_between(what, text, (double)least, (double)most);
}

static void take_option(Request *request, int letter, const char *word) {
    switch (letter) {
    case 'i':
        request->interval = number_between("--interval", optarg, 0.1, 86400);
        break;
    case 'n':
        request->count = whole_between("--count", optarg, 1, INT_MAX);
        break;
    case 'p':
        request->port = whole_between("--port", optarg, 0, 65535);
        break;
    case 'o':
        request->options.open = true;
        break;
    case 'm':
        array_push(&request->options.report.filters.mine, optarg);
        break;
    case 'N':
        array_push(&request->options.report.filters.not_mine, optarg);
        break;
    case 'h':
        print_help();
    case 'V':
        puts("flamegrind_control " PACKAGE_VERSION);
        exit(EXIT_SUCCESS);
    case ':':
        fail("%s needs a value; see --help", word);
    default:
        fail("there is no option %s; see --help", word);
    }
}

Request request_parse(int argc, char **argv) {
    Request request = {.interval = 2, .options = options_default()};
    bool given[COUNT_OF(long_options)] = {false};
    for (int letter, index = 0;
         (letter = getopt_long(argc, argv, ":h", long_options, &index)) > 0;) {
        take_option(&request, letter,
                    letter == '?' && optopt ? (char[]){'-', (char)optopt, 0} : argv[optind - 1]);
        given[index] = true;
    }
    char **word = argv + optind;
    if (*word && **word >= '0' && **word <= '9')
        request.pid = (pid_t)whole_between("PID", *word++, 1, INT_MAX);
    if (!*word) fail("give a command: list, status, stack, top, dump, zero, start, stop or serve");

    size_t chosen = 0;
    while (chosen < COUNT_OF(commands) && strcmp(commands[chosen].name, *word) != 0) chosen++;
    if (chosen == COUNT_OF(commands)) fail("there is no command `%s`; see --help", *word);
    request.name = *word++;
    request.command = commands[chosen].run;
    if (*word && request.command == control_dump) request.label = *word++;
    if (*word) fail("%s does not take `%s`; the PID goes before the command", request.name, *word);
    for (size_t i = 0; long_options[i].name; i++)
        if (given[i] && !strchr(commands[chosen].options, long_options[i].val))
            fail("--%s does not apply to %s; see --help", long_options[i].name, request.name);
    return request;
}
