// SPDX-License-Identifier: GPL-2.0-or-later
#include "control/recorder.h"

#include "control/channel.h"
#include "report/load.h"
#include "util/json.h"
#include "views/view.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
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
    Json json = {.out = out};
    json_object(&json, NULL);
    json_signed(&json, "pid", recorder->run.pid);
    json_flag(&json, "ended", run_has_ended(&recorder->run));
    json_flag(&json, "recording", recorder->recording);
    json_text(&json, "command", recorder->run.command);
    json_text(&json, "error", error);
    json_array(&json, "stretches");
    array_each(path, &recorder->stretches) json_text(&json, NULL, *path);
    json_end(&json);
    json_end(&json);
}

static bool write_page(const Recorder *recorder, size_t stretch, FILE *out, Error *error) {
    const ReportOptions *options = &recorder->options->report;
    const Profile *profile =
        load_profiles(&(Strings){&recorder->stretches.at[stretch], 1, 1}, options, error);
    if (!profile) return false;
    Report *report = report_new(profile, options, out, error);
    bool written = report && view_html(report);
    report_free(report);
    profile_free(profile);
    return written;
}

bool recorder_render(const Recorder *recorder, size_t stretch, int fd) {
    Error error;
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    FILE *out = copy < 0 ? NULL : fdopen(copy, "w");
    bool written = out && write_page(recorder, stretch, out, &error);
    if (!out || fclose(out) != 0)
        written = refuse(&error, "cannot write the page: %s", strerror(errno));
    if (!written && ftruncate(fd, 0) == 0 && lseek(fd, 0, SEEK_SET) == 0)
        dprintf(fd, "This recording cannot be shown.\n%s\n", error.text);
    return written;
}
