/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/files.h"

#include "util/path.h"

#include <fnmatch.h>
#include <string.h>

static int by_number(const void *a, const void *b, void *data) {
    const Line *lines = ((const Profile *)data)->lines.at;
    return ORDER(lines[((const LineCost *)a)->line].number,
                 lines[((const LineCost *)b)->line].number);
}

static int costliest_first(const void *a, const void *b, void *data) {
    const FileCost *left = a, *right = b;
    const File *files = ((const Profile *)data)->files.at;
    int order = ORDER(right->own, left->own);
    if (!order) order = ORDER(right->self, left->self);
    return order ? order : strcmp(files[left->file].path, files[right->file].path);
}

FileCosts file_costs(const Selection *selection) {
    const Profile *profile = selection->profile;
    LineCosts lines = line_costs(selection, LINES_WHOLE);
    FileCosts files = {0};
    Id *row_of = allocate_ids(profile->files.count);
    array_each(line, &lines.rows) {
        Id id = profile->lines.at[line->line].file;
        if (row_of[id] == NONE) {
            row_of[id] = files.count;
            array_push(&files, (FileCost){.file = id});
        }
        FileCost *file = &files.at[row_of[id]];
        file->own += line->own;
        file->self += line->self;
        array_push(&file->lines, *line);
    }
    array_each(file, &files) array_sort(&file->lines, by_number, (void *)profile);
    array_sort(&files, costliest_first, (void *)profile);
    free(row_of);
    array_free(&lines.rows);
    return files;
}

void file_costs_free(FileCosts *files) {
    array_each(file, files) array_free(&file->lines);
    array_free(files);
}

bool path_matches(const char *typed, const char *path) {
    char *glob = path_normalised(typed), *real = realpath(typed, NULL);
    bool found = real && (strcmp(real, path) == 0 || path_inside(path, real));
    for (const char *tail = path; tail && !found;
         tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL)
        found = strcmp(glob, tail) == 0 || fnmatch(glob, tail, FNM_LEADING_DIR) == 0;
    free(glob);
    free(real);
    return found;
}
