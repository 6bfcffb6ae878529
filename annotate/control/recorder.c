// SPDX-License-Identifier: GPL-2.0-or-later
#include "control/recorder.h"

#include "control/channel.h"
#include "os/procfs.h"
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

static bool has_counted_children(const Recorder *recorder) {
    Runs runs;
    bool found = false;
    find_runs(&runs, &(Error){{0}});
    array_each(run, &runs) found |= process_status_number(run->pid, "PPid") == recorder->run.pid;
    runs_free(&runs);
    return found;
}

// Once the run has ended it cannot say where its last profile went.
static void prepare_for_recording(Recorder *recorder) {
    recorder->had_children = has_counted_children(recorder);
    Answer answer = ask(&recorder->run, "files");
    if (!answer.error) {
        free(recorder->files.last);
        recorder->files =
            (RunFiles){answer_field(&answer, "last"), answer_says_yes(&answer, "separate-threads"),
                       answer_says_yes(&answer, "combine-dumps")};
    }
    answer_free(&answer);
}

static bool add_stretch(Recorder *recorder, const char *path) {
    Stretch stretch;
    if (!path || !stretch_open(&stretch, path, recorder->run.pid, &recorder->files)) return false;
    if (recorder->had_children)
        add_sentence(&stretch.remarks, "The work of child processes that were running already is "
                                       "left out. Give flamegrind_control one's PID to record it.");
    array_push(&recorder->stretches, stretch);
    return true;
}

// The channel closes before the last profile is written, so that may be yet to come.
static void notice_end(Recorder *recorder) {
    if (!recorder->recording || !run_has_ended(&recorder->run)) return;
    bool is_gone = process_has_ended(recorder->run.pid);
    if (!is_gone && runs_the_tool(recorder->run.pid)) return;
    recorder->is_lost = !add_stretch(recorder, recorder->files.last);
    recorder->recording = recorder->started_here = false;
}

char *recorder_refresh(Recorder *recorder) {
    Answer answer = ask(&recorder->run, "status");
    bool is_on = answer.error ? recorder->recording : answer_says_yes(&answer, "recording");
    if (is_on && !recorder->recording) prepare_for_recording(recorder);
    // An exec that the tool followed leaves the same channel, and ends the recording.
    if (!is_on && recorder->recording && !recorder->files.combines_dumps)
        add_stretch(recorder, recorder->files.last);
    recorder->recording = is_on;
    recorder->started_here &= is_on;
    return take_error(&answer);
}

// Another controller may have pressed the other button. If the program itself has ended the
// recording, and there is a stretch to show, nothing went wrong.
static char *after_refusal(Recorder *recorder, Answer *answer) {
    size_t known = recorder->stretches.count;
    if (!run_is_stopped(&recorder->run)) free(recorder_refresh(recorder));
    if (recorder->stretches.count == known) return take_error(answer);
    answer_free(answer);
    return NULL;
}

char *recorder_start(Recorder *recorder) {
    prepare_for_recording(recorder);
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
    if (path && !add_stretch(recorder, path))
        answer.error = format_string("the recording went to %s, which cannot be read back", path);
    free(path);
    return take_error(&answer);
}

void recorder_write_state(Recorder *recorder, const char *error, FILE *out) {
    bool has_ended = run_has_ended(&recorder->run);
    notice_end(recorder);
    Json json = {.out = out};
    json_object(&json, NULL);
    json_signed(&json, "pid", recorder->run.pid);
    json_flag(&json, "ended", has_ended);
    json_flag(&json, "recording", recorder->recording);
    json_flag(&json, "lost", recorder->is_lost);
    json_text(&json, "command", recorder->run.command);
    json_text(&json, "error", error);
    json_array(&json, "stretches");
    array_each(stretch, &recorder->stretches) json_text(&json, NULL, stretch->path);
    json_end(&json);
    json_array(&json, "remarks");
    array_each(stretch, &recorder->stretches) {
        json_array(&json, NULL);
        array_each(remark, &stretch->remarks) json_text(&json, NULL, *remark);
        json_end(&json);
    }
    json_end(&json);
    json_end(&json);
}

static bool write_page(const Recorder *recorder, size_t stretch, FILE *out, Error *error) {
    const ReportOptions *options = &recorder->options->report;
    const Profile *profile =
        load_files_alone(&recorder->stretches.at[stretch].files, options, error);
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
