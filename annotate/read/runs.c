/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "read/runs.h"

#include "util/text.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>

enum { HEADER_LINES = 40 };

static Arena kept;

/* The file's `#:run` word, to be freed, or NULL. Any file may be asked, so nothing here fails. */
static char *run_id(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) return NULL;
    char *line = NULL, *id = NULL, start[32];
    size_t capacity = 0;
    bool ours = fgets(start, sizeof start, file) && strstr(start, "# callgrind format");
    for (int i = 0; ours && !id && i < HEADER_LINES && getline(&line, &capacity, file) > 0; i++)
        if (starts_with(line, "#:run "))
            id = format_string("%.*s", (int)strcspn(line + 6, "\r\n"), line + 6);
    free(line);
    fclose(file);
    return id;
}

typedef struct {
    const char *path;
    struct timespec modified;
} Entry;

typedef ARRAY(Entry) Entries;

/* Regular files that are not hidden, in version order. */
static Entries list_files(const char *directory) {
    Entries entries = {0};
    struct dirent **names = NULL;
    int count = scandir(directory, &names, NULL, versionsort);
    for (int i = 0; i < count; i++) {
        const char *name = names[i]->d_name;
        char *path = strcmp(directory, ".") == 0 ? copy_string(name)
                                                 : format_string("%s/%s", directory, name);
        struct stat status;
        if (*name != '.' && stat(path, &status) == 0 && S_ISREG(status.st_mode))
            array_push(&entries, (Entry){arena_copy(&kept, path, strlen(path)), status.st_mtim});
        free(path);
        free(names[i]);
    }
    free((void *)names);
    return entries;
}

static void add_if_in_run(const char *path, const char *id, Strings *paths) {
    char *found = run_id(path);
    if (found && strcmp(found, id) == 0) array_push(paths, path);
    free(found);
}

void find_run(const char *directory, const char *id, int64_t since, Strings *paths) {
    Entries entries = list_files(directory);
    array_each(entry, &entries) if (entry->modified.tv_sec >= since)
        add_if_in_run(entry->path, id, paths);
    array_free(&entries);
}

/* A default name goes on with numbers and `.runN`, unlike a picture or a copy saved beside it. */
static bool has_default_name(const char *name) {
    static const char *const starts[] = {"flamegrind.out", "callgrind.out", "cachegrind.out"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (!starts_with(name, starts[i])) continue;
        const char *rest = name + strlen(starts[i]);
        rest += strspn(rest, "0123456789.-");
        while (starts_with(rest, "run")) rest += 3 + strspn(rest + 3, "0123456789.-");
        return !*rest || strcmp(rest, "gz") == 0;
    }
    return false;
}

static bool not_older(const Entry *a, const Entry *b) {
    if (a->modified.tv_sec != b->modified.tv_sec) return a->modified.tv_sec > b->modified.tv_sec;
    return a->modified.tv_nsec >= b->modified.tv_nsec;
}

static bool is_ours(const char *path) {
    char *id = run_id(path);
    bool found = id;
    free(id);
    return found;
}

static const Entry *newest_of(const Entries *entries, bool (*accepts)(const char *path)) {
    const Entry *newest = NULL;
    array_each(entry, entries) if ((!newest || not_older(entry, newest)) && accepts(entry->path))
        newest = entry;
    return newest;
}

/* Under another name a profile may be a copy, so it is read alone. */
void find_newest_run(Strings *paths) {
    Entries entries = list_files(".");
    const Entry *newest = newest_of(&entries, has_default_name);
    char *id = newest ? run_id(newest->path) : NULL;
    if (!newest) newest = newest_of(&entries, is_ours);
    if (id) {
        array_each(entry, &entries) if (has_default_name(entry->path))
            add_if_in_run(entry->path, id, paths);
    } else if (newest) {
        array_push(paths, newest->path);
    }
    free(id);
    array_free(&entries);
}
