/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cargo/join.h"

#include "util/output.h"
#include "util/path.h"
#include "util/text.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    const char *name;
    Strings own;   /* the first binary's files */
    Strings later; /* the others' */
} Group;

typedef ARRAY(Group) Groups;

static Strings *files_for(Groups *groups, const char *name) {
    array_each(group, groups) if (strcmp(group->name, name) == 0) return &group->later;
    array_push(groups, (Group){.name = name});
    return &groups->at[groups->count - 1].own;
}

/* Only a file's first part has the lines that name the format. */
static void copy_parts(const char *path, FILE *out, bool is_first) {
    FILE *in = fopen(path, "re");
    if (!in) fail("cannot read %s: %s", path, strerror(errno));
    char *line = NULL;
    size_t size = 0;
    for (bool copies = is_first; getline(&line, &size, in) > 0;)
        if (copies |= starts_with(line, "#:flamegrind ")) fputs(line, out);
    if (ferror(in)) fail("cannot read %s: %s", path, strerror(errno));
    free(line);
    fclose(in);
}

static void join(const char *first, const Strings *later) {
    Output output = output_open(first);
    copy_parts(first, output.file, true);
    array_each(path, later) copy_parts(*path, output.file, false);
    output_close(&output);
    array_each(path, later) unlink(*path);
}

void join_profiles(const Journal *journal, Strings *profiles) {
    Groups groups = {0};
    Strings *files = NULL;
    char *here = getcwd(NULL, 0);
    array_each(entry, &journal->entries) {
        const char *text = *entry + 1, *inside = here ? path_inside(text, here) : NULL;
        if (**entry == ENTRY_BINARY) files = files_for(&groups, text);
        if (**entry == ENTRY_PROFILE && files) array_push(files, inside ? inside : text);
    }
    array_each(group, &groups) {
        if (group->own.count && group->later.count) join(group->own.at[0], &group->later);
        array_each(path, group->own.count ? &group->own : &group->later)
            array_push(profiles, *path);
        array_free(&group->own);
        array_free(&group->later);
    }
    array_free(&groups);
    free(here);
}
