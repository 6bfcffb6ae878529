/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/collection.h"

#include "read/runs.h"
#include "util/map.h"
#include "util/path.h"
#include "util/text.h"

#include <errno.h>
#include <fts.h>
#include <zlib.h>

enum { HEADER_SIZE = 4096, CARGO_HASH_LENGTH = 16 };

/* The rest of the line that starts so, to be freed; or NULL. `header` starts with a line's end. */
static char *header_field(const char *header, const char *start) {
    const char *at = strstr(header, start);
    if (!at) return NULL;
    at += strlen(start);
    at += strspn(at, " ");
    return format_string("%.*s", (int)strcspn(at, "\r\n"), at);
}

static void drop_cargo_hashes(char *name) {
    for (char *dash = name; (dash = strchr(dash, '-'));) {
        char *rest = dash + 1 + strspn(dash + 1, "0123456789abcdef");
        if (rest - dash == CARGO_HASH_LENGTH + 1)
            memmove(dash, rest, strlen(rest) + 1);
        else
            dash++;
    }
}

/* `flamegrind.out.4242` says nothing, so `./build/app -n 3` becomes `app -n 3`. */
static char *name_of(const char *inside, const char *header) {
    char *pid = header_field(header, "\npid:"), *command = header_field(header, "\ncmd:"), *name;
    const char *file = base_name(inside), *number = strstr(file, "grind.out.");
    if (pid && *pid && command && number && starts_with(number + strlen("grind.out."), pid)) {
        const char *slash = memrchr(command, '/', strcspn(command, " "));
        name = format_string("%.*s%s", (int)(file - inside), inside, slash ? slash + 1 : command);
    } else {
        name = copy_string(inside);
    }
    drop_cargo_hashes(name);
    free_each(pid, command);
    return name;
}

static bool add_if_profile(Collection *collection, const char *path, const char *directory,
                           Error *error) {
    char header[HEADER_SIZE] = "\n";
    gzFile file = gzopen(path, "rbe");
    if (!file) return refuse(error, "cannot read %s: %s", path, strerror(errno));
    gzread(file, header + 1, sizeof header - 2);
    gzclose(file);
    if (!starts_with(header, "\n# callgrind format") && !strstr(header, "\nevents:")) return true;
    const char *inside = path + strlen(directory);
    char *name = name_of(inside + strspn(inside, "/"), header);
    CollectedRun run = {arena_format(&collection->arena, "%s", name),
                        arena_format(&collection->arena, "%s", path)};
    array_push(&collection->runs, run);
    free(name);
    return true;
}

static bool add_profiles(Collection *collection, const char *directory, Error *error) {
    char *roots[] = {(char *)directory, NULL};
    FTS *tree = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!tree) return refuse(error, "cannot read %s: %s", directory, strerror(errno));
    bool fine = true;
    for (FTSENT *entry; fine && (entry = fts_read(tree));) {
        if (entry->fts_level && *entry->fts_name == '.')
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F)
            fine = add_if_profile(collection, entry->fts_path, directory, error);
        else if (entry->fts_errno)
            fine = refuse(error, "cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
    }
    fts_close(tree);
    return fine;
}

static uint64_t path_key(const char *path) {
    char *normal = path_normalised(path);
    uint64_t key = hash_bytes(normal, strlen(normal));
    free(normal);
    return key;
}

/* Children and dumps are read with the file that stands for their run. */
static void drop_members(Collection *collection) {
    Map members = {0};
    array_each(run, &collection->runs) {
        Strings files = whole_runs(&(Strings){&run->path, 1, 1});
        for (size_t i = 1; i < files.count; i++) map_put(&members, path_key(files.at[i]), 0);
        array_free(&files);
    }
    size_t kept = 0;
    array_each(run, &collection->runs) {
        if (map_find(&members, path_key(run->path)) == NONE) collection->runs.at[kept++] = *run;
    }
    collection->runs.count = kept;
    map_free(&members);
}

static int by_name(const void *a, const void *b, void *unused) {
    (void)unused;
    const CollectedRun *left = a, *right = b;
    int order = strverscmp(left->name, right->name);
    return order ? order : strverscmp(left->path, right->path);
}

bool collect_runs(const char *directory, Collection *collection, Error *error) {
    *collection = (Collection){0};
    if (!add_profiles(collection, directory, error)) return false;
    drop_members(collection);
    array_sort(&collection->runs, by_name, NULL);
    for (size_t i = 1; i < collection->runs.count; i++) {
        const CollectedRun *run = &collection->runs.at[i];
        if (strcmp(run[-1].name, run->name) == 0)
            return refuse(error, "%s and %s are both runs of \"%s\"; remove or rename one",
                          run[-1].path, run->path, run->name);
    }
    return collection->runs.count || refuse(error, "there is no profile in %s", directory);
}

void collection_keep(Collection *collection, const Strings *paths) {
    size_t kept = 0;
    array_each(run, &collection->runs) {
        bool is_among = false;
        array_each(path, paths) is_among |= same_file(*path, run->path);
        if (is_among) collection->runs.at[kept++] = *run;
    }
    collection->runs.count = kept;
}

void collection_free(Collection *collection) {
    array_free(&collection->runs);
    arena_free(&collection->arena);
}
