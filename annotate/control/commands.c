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

bool control_list(const Request *request, Error *error) {
    if (request->pid)
        return refuse(error, "list takes no PID; try `flamegrind_control %d status`", request->pid);
    Runs runs;
    if (!find_runs(&runs, error)) return false;
    if (!runs.count) warning("you have no run in progress");
    array_each(run, &runs) {
        printf("%-8d", run->pid);
        print_line(run->command);
    }
    runs_free(&runs);
    return true;
}

bool control_status(const Request *request, Error *error) {
    Answer answer;
    if (!ask_for(&request->run, "status", &answer, error)) return false;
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
    return true;
}

bool control_dump(const Request *request, Error *error) {
    char *command = request->label ? format_string("dump %s", request->label) : copy_string("dump");
    Answer answer;
    bool answered = ask_for(&request->run, command, &answer, error);
    free(command);
    if (!answered) return false;
    char *path = answer_field(&answer, "file");
    if (path) print_line(path);
    free(path);
    answer_free(&answer);
    return true;
}

bool control_switch(const Request *request, Error *error) {
    Answer answer;
    if (!ask_for(&request->run, request->name, &answer, error)) return false;
    answer_free(&answer);
    return true;
}
