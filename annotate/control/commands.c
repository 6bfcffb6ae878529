// SPDX-License-Identifier: GPL-2.0-or-later
// The commands that ask once and print the answer.
#include "control/channel.h"
#include "control/request.h"
#include "util/number.h"
#include "util/text.h"

static void print_line(const char *text) {
    text_put_safe(stdout, text);
    putchar('\n');
}

int control_list(const Request *request) {
    if (request->pid) fail("list takes no PID; try `flamegrind_control %d status`", request->pid);
    Runs runs = find_runs();
    if (!runs.count) warning("you have no run in progress");
    array_each(run, &runs) {
        printf("%-8d", run->pid);
        print_line(run->command);
        run_free(run);
    }
    array_free(&runs);
    return 0;
}

int control_status(const Request *request) {
    Run run = choose_run(request->pid);
    Answer answer = ask_or_fail(&run, "status");
    array_each(line, &answer.lines) {
        char *key = unescaped(*line, strcspn(*line, " ")), *value = answer_field(&answer, key);
        if (!value) value = copy_string("");
        printf("%-14s", key);
        if (strcmp(key, "memory") == 0)
            printf("%.1f MiB\n", (double)answer_number(&answer, key) / (1 << 20));
        else if (strcmp(key, "instructions") == 0 || strcmp(key, "contexts") == 0)
            print_line(grouped(answer_number(&answer, key)).text);
        else
            print_line(value);
        free(key);
        free(value);
    }
    answer_free(&answer);
    run_free(&run);
    return 0;
}

int control_dump(const Request *request) {
    if (request->label && (strlen(request->label) > 500 || strpbrk(request->label, "\r\n")))
        fail("a label is one line of at most 500 bytes");
    Run run = choose_run(request->pid);
    char *command = request->label ? format_string("dump %s", request->label) : copy_string("dump");
    Answer answer = ask_or_fail(&run, command);
    char *path = answer_field(&answer, "file");
    if (path) print_line(path);
    free(path);
    free(command);
    answer_free(&answer);
    run_free(&run);
    return 0;
}

int control_switch(const Request *request) {
    Run run = choose_run(request->pid);
    Answer answer = ask_or_fail(&run, request->name);
    answer_free(&answer);
    run_free(&run);
    return 0;
}
