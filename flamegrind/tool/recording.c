/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/recording.h"

#include "tool/counting.h"
#include "track/timeline.h"

typedef struct Recording {
    Int pid; /* 0 while there is none */
    bool was_counting, had_timeline;
    const char *cut_by;
    unsigned forks;
} Recording;

static Recording recording;

void recording_begin(void) {
    recording = (Recording){
        .pid = VG_(getpid)(), .was_counting = is_counting, .had_timeline = timeline.is_on};
    counting_turn(true);
    counting_turn_timeline(true);
}

void recording_end(void) {
    recording.pid = 0;
    counting_turn_timeline(recording.had_timeline);
    counting_turn(recording.was_counting);
}

bool recording_is_on(void) {
    return recording.pid && recording.pid == VG_(getpid)();
}

void recording_notice_cut(const char *by) {
    recording.cut_by = by;
}

void recording_notice_fork(ThreadId tid) {
    (void)tid;
    recording.forks++;
}

void recording_add_notes(NoteList *notes) {
    static char forks[LONGEST_NUMBER];
    if (!recording_is_on()) return;
    *LIST_ADD(*notes) = (Note){"recording", recording.cut_by ? recording.cut_by : "whole"};
    VG_(sprintf)(forks, "%u", recording.forks);
    if (recording.forks) *LIST_ADD(*notes) = (Note){"recording-forks", forks};
}
