// SPDX-License-Identifier: GPL-2.0-or-later
#include "control/stretch.h"

#include "util/text.h"

#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>

// What the last part of a profile says of itself.
typedef struct {
    long pid;
    bool is_recording, was_replaced, has_ended;
} Header;

static const char *after(const char *line, const char *prefix) {
    return starts_with(line, prefix) ? line + strlen(prefix) : NULL;
}

static void read_line(Header *header, const char *line) {
    const char *rest;
    if (after(line, "#:flamegrind ")) {
        *header = (Header){0};
    } else if ((rest = after(line, "pid: "))) {
        header->pid = strtol(rest, NULL, 10);
    } else if (after(line, "#:note recording ")) {
        header->is_recording = true;
    } else if ((rest = after(line, "#:note ended "))) {
        header->has_ended = !starts_with(rest, "running");
        header->was_replaced = starts_with(rest, "exec");
    }
}

static Header read_header(const char *path) {
    Header header = {0};
    struct stat status;
    FILE *in = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    char *line = NULL;
    for (size_t size = 0; in && getline(&line, &size, in) > 0;) read_line(&header, line);
    free(line);
    if (in) fclose(in);
    return header;
}

static void add_thread_files(Stretch *stretch, pid_t pid) {
    char *pattern = allocate(2 * strlen(stretch->path) + sizeof "-[0-9]*", 1), *end = pattern;
    for (const char *at = stretch->path; *at; *end++ = *at++)
        if (*at != '/') *end++ = '\\';
    memcpy(end, "-[0-9]*", sizeof "-[0-9]*");
    glob_t found;
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (read_header(found.gl_pathv[i]).pid == pid)
            array_push(&stretch->files, copy_string(found.gl_pathv[i]));
    globfree(&found);
    free(pattern);
}

static void add_remarks(Sentences *remarks, const Header *header, const RunFiles *naming) {
    if (header->has_ended)
        add_sentence(remarks, "The program %s during this recording, which runs up to then.",
                     header->was_replaced ? "called exec" : "ended");
    if (naming->combines_dumps)
        add_sentence(remarks, "With --combine-dumps, this shows all of the run's dumps so far.");
}

bool stretch_open(Stretch *stretch, const char *path, pid_t pid, const RunFiles *naming) {
    *stretch = (Stretch){.path = copy_string(path)};
    if (naming->separates_threads && !naming->combines_dumps) {
        char *number = strrchr(stretch->path, '-');
        if (number && strcmp(path, naming->last) != 0) *number = '\0';
        add_thread_files(stretch, pid);
    } else {
        array_push(&stretch->files, copy_string(path));
    }
    Header header = stretch->files.count ? read_header(stretch->files.at[0]) : (Header){0};
    if (header.is_recording && header.pid == pid) {
        add_remarks(&stretch->remarks, &header, naming);
        return true;
    }
    array_each(file, &stretch->files) free((void *)*file);
    free_each(stretch->path, stretch->files.at);
    return false;
}
