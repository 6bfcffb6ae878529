/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "read/read.h"

#include "model/build.h"
#include "read/callgrind.h"
#include "read/part.h"
#include "read/seal.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    Profile *profile;
    Cursor cursor;
    Callgrind *foreign;
    Ids codes;
} Reading;

static void read_lines(void *data) {
    Reading *reading = data;
    Profile *profile = reading->profile;
    Cursor *cursor = &reading->cursor;
    bool ours = false;
    for (bool more = cursor_next_line(cursor); more;) {
        if (ours && cursor_take(cursor, "#:seal ")) {
            more = read_seal(profile, cursor, &reading->codes);
            continue;
        }
        if (cursor_take(cursor, "#:flamegrind ")) {
            read_part(profile, cursor, &reading->codes);
            callgrind_forget_header(reading->foreign);
            ours = true;
        } else {
            callgrind_read_line(reading->foreign);
        }
        more = cursor_next_line(cursor);
    }
    if (!cursor->line_number) {
        cursor->line_number = 1;
        cursor_fail(cursor, "the file is empty; the run that wrote it may have been killed");
    }
    array_last(&profile->inputs).foreign = callgrind_finish(reading->foreign);
    if (!ours && !array_last(&profile->inputs).foreign)
        cursor_fail(cursor, "not a callgrind file, or cut short: it has no \"events:\" line");
}

static bool read_file(Profile *profile, const char *path, const char *guide, Error *error) {
    Reading reading = {.profile = profile};
    Cursor *cursor = &reading.cursor;
    if (!cursor_open(cursor, path, error)) return false;
    Input input = {.path = add_string(profile, path),
                   .size = cursor->file_size,
                   .modified_ns = cursor->modified_ns,
                   .whole_size = cursor->file_size,
                   .compressed = cursor->compressed};
    array_push(&profile->inputs, input);
    reading.foreign = callgrind_new(profile, cursor, guide);
    bool parsed = cursor_try(cursor, read_lines, &reading);
    callgrind_free(reading.foreign);
    array_free(&reading.codes);
    cursor_close(cursor);
    return parsed;
}

static void name_threads(Profile *profile) {
    bool several_processes = false;
    array_each(thread, &profile->threads) several_processes |=
        thread->pid != profile->threads.at->pid;
    array_each(thread, &profile->threads) {
        char process[40] = "", merged[40] = "";
        if (several_processes) snprintf(process, sizeof process, " of pid %" PRIu64, thread->pid);
        if (thread->merged > 1)
            snprintf(merged, sizeof merged, " and %" PRIu64 " more", thread->merged - 1);
        char *name = format_string("[thread %" PRIu64 "%s%s%s%s]", thread->number, merged, process,
                                   *thread->name ? ": " : "", thread->name);
        Function function = {.name = name, .object = NONE, .kind = FUNCTION_THREAD};
        set_code_function(profile, thread->code, add_function(profile, function));
        free(name);
    }
}

Profile *read_profiles(const Strings *paths, const char *guide, Error *error) {
    Profile *profile = profile_new();
    array_each(path, paths) {
        if (read_file(profile, *path, guide, error)) continue;
        profile_free(profile);
        return NULL;
    }
    name_threads(profile);
    finish_tallies(profile);
    return profile;
}
