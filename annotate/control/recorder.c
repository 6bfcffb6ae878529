// SPDX-License-Identifier: GPL-2.0-or-later
#include "control/recorder.h"

#include "cli/load.h"
#include "control/channel.h"
#include "util/text.h"
#include "views/pictures.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static char *take_error(Answer *answer) {
    char *error = answer->error;
    answer->error = NULL;
    answer_free(answer);
    return error;
}

char *recorder_refresh(Recorder *recorder) {
    Answer answer = ask(&recorder->run, "status");
    if (!answer.error) recorder->recording = answer_says_yes(&answer, "recording");
    recorder->started_here &= recorder->recording;
    return take_error(&answer);
}

// Another controller may have pressed the other button.
static char *after_refusal(Recorder *recorder, Answer *answer) {
    if (!run_is_stopped(&recorder->run)) free(recorder_refresh(recorder));
    return take_error(answer);
}

char *recorder_start(Recorder *recorder) {
    Answer answer = ask(&recorder->run, "record");
    if (answer.error) return after_refusal(recorder, &answer);
    recorder->recording = recorder->started_here = true;
    return take_error(&answer);
}

char *recorder_stop(Recorder *recorder) {
    Answer answer = ask(&recorder->run, "finish");
    if (answer.error) return after_refusal(recorder, &answer);
    recorder->recording = recorder->started_here = false;
    char *path = answer_field(&answer, "file");
    if (path) array_push(&recorder->stretches, path);
    return take_error(&answer);
}

void recorder_write_state(const Recorder *recorder, const char *error, FILE *out) {
    bool ended = run_has_ended(&recorder->run);
    fprintf(out, "{\"pid\":%d,\"ended\":%s,\"recording\":%s,\"command\":", recorder->run.pid,
            ended ? "true" : "false", recorder->recording ? "true" : "false");
    text_put_json(out, recorder->run.command);
    fputs(",\"error\":", out);
    text_put_json(out, error);
    fputs(",\"stretches\":[", out);
    array_each(path, &recorder->stretches) {
        if (path != recorder->stretches.at) fputc(',', out);
        text_put_json(out, *path);
    }
    fputs("]}\n", out);
}

_Noreturn static void render(const Recorder *recorder, size_t stretch, int fd) {
    Options options = *recorder->options;
    options.view = view_named("html");
    Profile *profile = load_profiles(&(Strings){&recorder->stretches.at[stretch], 1, 1}, &options);
    FILE *out = fdopen(fd, "w");
    if (!out) fail("out of memory");
    Report report = report_new(profile, &options, out);
    int status = view_html(&report);
    _exit(fclose(out) == 0 ? status : EXIT_BAD_INPUT);
}

// In a child, because a bad profile ends the process that reads it.
bool recorder_render(const Recorder *recorder, size_t stretch, int fd) {
    int messages = memfd_create("messages", MFD_CLOEXEC), status = -1;
    pid_t child = fork();
    if (child == 0) {
        dup2(messages, STDERR_FILENO);
        render(recorder, stretch, fd);
    }
    if (child > 0) waitpid(child, &status, 0);
    if (status != 0 && ftruncate(fd, 0) == 0) {
        char text[2000] = "";
        if (pread(messages, text, sizeof text - 1, 0) < 0) text[0] = '\0';
        lseek(fd, 0, SEEK_SET);
        dprintf(fd, "This recording cannot be shown.\n%s", text);
    }
    close(messages);
    return status == 0;
}
