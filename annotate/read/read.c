/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "read/read.h"

#include "model/build.h"
#include "read/callgrind.h"
#include "read/part.h"
#include "read/seal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

static void read_lines(Profile *profile, Cursor *cursor, const char *guide) {
    Callgrind *foreign = callgrind_new(profile, cursor, guide);
    Ids codes = {0};
    bool ours = false;
    for (bool more = cursor_next_line(cursor); more;) {
        if (ours && cursor_take(cursor, "#:seal ")) {
            more = read_seal(profile, cursor, &codes);
            continue;
        }
        if (cursor_take(cursor, "#:flamegrind ")) {
            read_part(profile, cursor, &codes);
            callgrind_forget_header(foreign);
            ours = true;
        } else {
            callgrind_read_line(foreign);
        }
        more = cursor_next_line(cursor);
    }
    if (!cursor->line_number)
        fail("%s:1: the file is empty; the run that wrote it may have been killed", cursor->path);
    array_last(&profile->inputs).foreign = callgrind_finish(foreign);
    if (!ours && !array_last(&profile->inputs).foreign)
        cursor_fail(cursor, "not a callgrind file, or cut short: it has no \"events:\" line");
    array_free(&codes);
}

static void read_file(Profile *profile, const char *path, const char *guide) {
    Cursor cursor;
    if (!cursor_open(&cursor, path)) fail("%s: cannot open it: %s", path, strerror(errno));
    Input input = {.path = add_string(profile, path),
                   .size = cursor.file_size,
                   .modified_ns = cursor.modified_ns,
                   .whole_size = cursor.file_size,
                   .compressed = cursor.compressed};
    array_push(&profile->inputs, input);
    read_lines(profile, &cursor, guide);
    cursor_close(&cursor);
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

Profile *read_profiles(const Strings *paths, const char *guide) {
    Profile *profile = profile_new();
    array_each(path, paths) read_file(profile, *path, guide);
    name_threads(profile);
    finish_tallies(profile);
    return profile;
}
