/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "read/runs.h"

#include "util/map.h"
#include "util/path.h"
#include "util/text.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEADER_LINES = 200 };

static Arena kept;

/* What the top of a profile says of its place in a run. Each text is NULL if it is not there. */
typedef struct {
    const char *id, *file, *run_name;
    bool has_kin; /* it is not the run's only file */
} Label;

static void take(const char *line, const char *start, const char **text) {
    if (!starts_with(line, start)) return;
    line += strlen(start);
    *text = arena_copy(&kept, line, strcspn(line, "\r\n"));
}

static bool shows_kin(const char *line) {
    return starts_with(line, "#:note child ") || starts_with(line, "#:note exec-followed ") ||
           starts_with(line, "thread: ") ||
           (starts_with(line, "part: ") && strcmp(line, "part: 1\n") != 0) ||
           starts_with(line, "#:note ended running");
}

/* Any file may be asked, so nothing here fails. A pipe is left unread. */
static Label read_label(const char *path) {
    Label label = {0};
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file) return label;
    char *line = NULL, start[32];
    size_t capacity = 0, count = 0;
    bool ours = fgets(start, sizeof start, file) && strstr(start, "# callgrind format");
    while (ours && getline(&line, &capacity, file) > 0 && !starts_with(line, "#:object ") &&
           count++ < HEADER_LINES) {
        if (starts_with(line, "#:end")) break;
        take(line, "#:run ", &label.id);
        take(line, "#:note file ", &label.file);
        take(line, "#:note run-name ", &label.run_name);
        label.has_kin |= shows_kin(line);
    }
    label.has_kin |= count > HEADER_LINES;
    free(line);
    fclose(file);
    return label;
}

static bool same_text(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

static bool is_first_of_run(const Label *label) {
    return label->id && same_text(label->file, label->run_name);
}

typedef struct {
    const char *path;
    struct timespec modified;
} Entry;

typedef ARRAY(Entry) Entries;

/* Regular files, in version order. A profile that is being written has a hidden name of ours. */
static Entries list_files(const char *directory, bool with_hidden) {
    Entries entries = {0};
    struct dirent **names = NULL;
    int count = scandir(directory, &names, NULL, versionsort);
    for (int i = 0; i < count; i++) {
        const char *name = names[i]->d_name;
        char *path = strcmp(directory, ".") == 0 ? copy_string(name)
                                                 : format_string("%s/%s", directory, name);
        struct stat status;
        bool wanted = *name != '.' || (with_hidden && !starts_with(name, ".flamegrind-"));
        if (wanted && stat(path, &status) == 0 && S_ISREG(status.st_mode))
            array_push(&entries, (Entry){arena_copy(&kept, path, strlen(path)), status.st_mtim});
        free(path);
        free(names[i]);
    }
    free((void *)names);
    return entries;
}

typedef struct {
    const char *path;
    Label label;
} Member;

/* Adds the hash of the name of each file that went into `path`: someone may have joined several. */
static void list_joined_files(const char *path, Map *names) {
    FILE *file = fopen(path, "re");
    char *line = NULL;
    size_t capacity = 0;
    while (file && getline(&line, &capacity, file) > 0) {
        const char *name = NULL;
        take(line, "#:note file ", &name);
        if (name) map_intern(names, hash_bytes(name, strlen(name)), 0);
    }
    free(line);
    if (file) fclose(file);
}

/* Each of the run's files once, though there be copies: under its own name if that is there. The
 * first program's comes first; it is `first`, if that is given. Snapshots repeat the others' costs.
 */
static void add_members(const Entries *entries, const char *id, const char *first, Strings *paths) {
    ARRAY(Member) members = {0};
    Map by_file = {0}, in_first = {0};
    if (first && !same_text(read_label(first).file, base_name(first)))
        list_joined_files(first, &in_first);
    array_reserve(&members, 1);
    array_each(entry, entries) {
        Member member = {entry->path, read_label(entry->path)};
        if (!same_text(member.label.id, id) || same_text(member.label.file, "-")) continue;
        const char *file = member.label.file ? member.label.file : entry->path;
        uint64_t hash = hash_bytes(file, strlen(file));
        if (map_find(&in_first, hash) != NONE) continue;
        Id known = map_intern(&by_file, hash, members.count);
        if (known == members.count)
            array_push(&members, member);
        else if (same_text(file, base_name(entry->path)))
            members.at[known] = member;
    }
    if (first) array_push(paths, first);
    array_each(member, &members) {
        if (!first && is_first_of_run(&member->label)) array_push(paths, member->path);
    }
    array_each(member, &members) if (!is_first_of_run(&member->label))
        array_push(paths, member->path);
    array_free(&members);
    map_free(&by_file);
    map_free(&in_first);
}

void find_run(const char *directory, const char *id, int64_t since, Strings *paths) {
    Entries entries = list_files(directory, true);
    size_t recent = 0;
    array_each(entry, &entries) if (entry->modified.tv_sec >= since) entries.at[recent++] = *entry;
    entries.count = recent;
    add_members(&entries, id, NULL, paths);
    array_free(&entries);
}

static void add_run_beside(const char *path, const char *id, const char *first, Strings *paths) {
    char *directory = path_directory(path);
    Entries entries = list_files(directory, true);
    add_members(&entries, id, first, paths);
    array_free(&entries);
    free(directory);
}

/* With --separate-threads, no file has the run's own name. */
static bool add_run_of_threads(const char *path, Strings *paths) {
    if (access(path, F_OK) == 0) return false;
    Label label = read_label(arena_format(&kept, "%s-01", path));
    if (!label.id || !same_text(label.run_name, base_name(path))) return false;
    add_run_beside(path, label.id, NULL, paths);
    return true;
}

Strings whole_runs(const Strings *named) {
    Strings paths = {0};
    Label *labels = allocate(named->count, sizeof *labels);
    for (size_t i = 0; i < named->count; i++) labels[i] = read_label(named->at[i]);
    for (size_t i = 0; i < named->count; i++) {
        bool stands_for_run = is_first_of_run(&labels[i]) && labels[i].has_kin;
        for (size_t other = 0; stands_for_run && other < named->count; other++)
            stands_for_run = other == i || !same_text(labels[other].id, labels[i].id);
        if (stands_for_run)
            add_run_beside(named->at[i], labels[i].id, named->at[i], &paths);
        else if (!add_run_of_threads(named->at[i], &paths))
            array_push(&paths, named->at[i]);
    }
    free(labels);
    return paths;
}

/* A default name goes on with numbers and `.runN`, unlike a picture or a copy saved beside it. */
static bool has_default_name(const char *path) {
    const char *name = base_name(path);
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
    return read_label(path).id;
}

static const Entry *newest_of(const Entries *entries, bool (*accepts)(const char *path)) {
    const Entry *newest = NULL;
    array_each(entry, entries) if ((!newest || not_older(entry, newest)) && accepts(entry->path))
        newest = entry;
    return newest;
}

/* Any directory above may be a workspace's root. */
static void add_cargo_profiles(Entries *entries) {
    char *here = getcwd(NULL, 0);
    const char *up = "";
    for (const char *at = here; at; at = strchr(at + 1, '/')) {
        Entries found = {0};
        if (access(arena_format(&kept, "%sCargo.toml", up), F_OK) == 0)
            found = list_files(arena_format(&kept, "%s" CARGO_PROFILES, up), false);
        array_each(entry, &found) array_push(entries, *entry);
        array_free(&found);
        up = arena_format(&kept, "../%s", up);
    }
    free(here);
}

/* A copy is read alone, as is a released profile under another name, which may be one. */
void find_newest_run(Strings *paths) {
    Entries entries = list_files(".", false);
    add_cargo_profiles(&entries);
    const Entry *newest = newest_of(&entries, has_default_name);
    bool is_default = newest;
    if (!newest) newest = newest_of(&entries, is_ours);
    const char *path = newest ? newest->path : NULL;
    Label label = path ? read_label(path) : (Label){0};
    if (is_default) {
        size_t count = 0;
        array_each(entry, &entries) if (has_default_name(entry->path)) entries.at[count++] = *entry;
        entries.count = count;
    }
    if (label.id && (is_default || same_text(label.file, path)))
        add_members(&entries, label.id, NULL, paths);
    if (path && !paths->count) array_push(paths, path);
    array_free(&entries);
}
