/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "read/read.h"

#include "model/build.h"
#include "read/callgrind.h"
#include "read/part.h"
#include "read/seal.h"
#include "util/text.h"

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

/* A sampled run is one part, whose `thread-of` notes are `THREAD PID COMMAND`. */
static void read_owner_notes(const Profile *profile, ThreadOwner *owners) {
    Map threads = {0};
    for (Id id = 0; id < profile->threads.count; id++) {
        const Thread *thread = &profile->threads.at[id];
        map_put(&threads, key_pair((uint32_t)thread->pid, (uint32_t)thread->number), id);
        if (!thread->merged) owners[id] = (ThreadOwner){0, "[unseen]"};
    }
    array_each(note, &profile->notes) {
        if (strcmp(note->kind, "thread-of") != 0) continue;
        char *rest;
        uint32_t number = strtoul(note->text, &rest, 10);
        uint64_t pid = strtoull(rest, &rest, 10);
        Id id = map_find(&threads, key_pair((uint32_t)profile->parts.at[note->part].pid, number));
        if (id != NONE) owners[id] = (ThreadOwner){pid, rest + (*rest == ' ')};
    }
    map_free(&threads);
}

ThreadOwner *thread_owners(const Profile *profile) {
    ThreadOwner *owners = allocate(profile->threads.count, sizeof *owners);
    for (Id id = 0; id < profile->threads.count; id++)
        owners[id] = (ThreadOwner){profile->threads.at[id].pid, profile->threads.at[id].command};
    if (profile->sampled) read_owner_notes(profile, owners);
    return owners;
}

char *program_of(const char *command) {
    char *path = format_string("%.*s", (int)strcspn(command, " "), command),
         *name = copy_string(base_name(path));
    free(path);
    return name;
}

static void name_threads(Profile *profile) {
    ThreadOwner *owners = thread_owners(profile);
    bool several_processes = false;
    for (Id id = 0; id < profile->threads.count; id++)
        several_processes |= owners[id].pid && owners[id].pid != owners->pid;
    array_each(thread, &profile->threads) {
        ThreadOwner owner = owners[thread - profile->threads.at];
        char process[120] = "", merged[40] = "", *program = program_of(owner.command);
        if (several_processes && owner.pid)
            snprintf(process, sizeof process, " of %.80s%spid %" PRIu64, program,
                     *program ? ", " : "", owner.pid);
        if (thread->merged > 1)
            snprintf(merged, sizeof merged, " and %" PRIu64 " more", thread->merged - 1);
        const char *given = *process && strcmp(thread->name, program) == 0 ? "" : thread->name;
        char *name = format_string("[thread %" PRIu64 "%s%s%s%s]", thread->number, merged, process,
                                   *given ? ": " : "", given);
        Function function = {.name = name, .object = NONE, .kind = FUNCTION_THREAD};
        set_code_function(profile, thread->code, add_function(profile, function));
        free_each(name, program);
    }
    free(owners);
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
