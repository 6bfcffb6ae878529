// SPDX-License-Identifier: GPL-2.0-or-later
#include "control/channel.h"

#include "control/courier.h"
#include "read/cursor.h"
#include "util/text.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { STEP_MS = 50, STOPPED_STEPS = 40, MOST_STEPS = 120000 / STEP_MS };

static char *stopped_error(const Run *run) {
    return format_string("process %d is stopped; continue it with `fg` or `kill -CONT %d`, or "
                         "leave its debugger",
                         run->pid, run->pid);
}

static bool stays_stopped(const Run *run) {
    for (int i = 0; i < STOPPED_STEPS / 4; i++) {
        if (!run_is_stopped(run)) return false;
        usleep(STEP_MS * 1000);
    }
    return true;
}

static char *await_courier(const Run *run, int line) {
    int stopped = 0;
    for (int step = 0; step < MOST_STEPS; step++) {
        if (poll(&(struct pollfd){line, POLLIN, 0}, 1, STEP_MS) > 0) return NULL;
        stopped = run_is_stopped(run) ? stopped + 1 : 0;
        if (stopped == STOPPED_STEPS) return stopped_error(run);
    }
    return format_string("process %d has not answered for two minutes; it may yet carry out the "
                         "command",
                         run->pid);
}

static char *read_whole(int fd) {
    off_t size = lseek(fd, 0, SEEK_END);
    char *text = allocate(size > 0 ? (size_t)size + 1 : 1, 1);
    if (size > 0 && pread(fd, text, (size_t)size, 0) < 0) text[0] = '\0';
    return text;
}

static void parse(Answer *answer, const Run *run, int complaints) {
    char *rest = answer->text;
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (strcmp(line, "ok") == 0) return;
        if (starts_with(line, "error ")) {
            answer->error = unescaped(line + strlen("error "), strlen(line) - strlen("error "));
            return;
        }
        array_push(&answer->lines, line);
    }
    if (run_has_ended(run)) {
        answer->error = format_string("process %d has ended", run->pid);
        return;
    }
    char *said = read_whole(complaints), *cause = said;
    if (starts_with(cause, "sending command")) cause += strcspn(cause, "\n");
    for (char *at = cause; (at = strchr(at, '\n'));) *at = ' ';
    answer->error = format_string("process %d did not answer; vgdb said: %.300s", run->pid,
                                  cause + strspn(cause, " "));
    free(said);
}

Answer ask(const Run *run, const char *command) {
    if (run_has_ended(run))
        return (Answer){.error = format_string("process %d has ended", run->pid)};
    if (stays_stopped(run)) return (Answer){.error = stopped_error(run)};

    Answer answer = {0};
    FILE *output = tmpfile(), *complaints = output ? tmpfile() : NULL;
    int line = complaints ? courier_send(run, command, fileno(output), fileno(complaints)) : -1;
    if (line < 0)
        answer.error = format_string("cannot start vgdb: %s", strerror(errno));
    else
        answer.error = await_courier(run, line);
    if (!answer.error) {
        answer.text = read_whole(fileno(output));
        parse(&answer, run, fileno(complaints));
    }
    if (line >= 0) close(line);
    if (output) fclose(output);
    if (complaints) fclose(complaints);
    return answer;
}

void answer_free(Answer *answer) {
    free(answer->error);
    free(answer->text);
    array_free(&answer->lines);
}

bool ask_for(const Run *run, const char *command, Answer *answer, Error *error) {
    *answer = ask(run, command);
    if (!answer->error) return true;
    refuse(error, "%s", answer->error);
    answer_free(answer);
    return false;
}

static const char *raw_field(const Answer *answer, const char *key) {
    array_each(line, &answer->lines) {
        if (starts_with(*line, key) && (*line)[strlen(key)] == ' ') return *line + strlen(key) + 1;
    }
    return NULL;
}

char *answer_field(const Answer *answer, const char *key) {
    const char *text = raw_field(answer, key);
    return text ? unescaped(text, strlen(text)) : NULL;
}

bool answer_says_yes(const Answer *answer, const char *key) {
    const char *text = raw_field(answer, key);
    return text && strcmp(text, "yes") == 0;
}

uint64_t answer_number(const Answer *answer, const char *key) {
    const char *text = raw_field(answer, key);
    return text ? strtoull(text, NULL, 10) : 0;
}

char *unescaped(const char *text, size_t length) {
    char *copy = format_string("%.*s", (int)length, text);
    return cursor_text(&(Cursor){.at = copy, .end = copy + length});
}
