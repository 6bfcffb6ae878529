/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/excerpts.h"

#include "analyse/match.h"
#include "analyse/target.h"

#include <string.h>
#include <sys/param.h>

enum { AROUND_A_PLACE = 10, FARTHEST_CLOSING = 40 };

static bool add_place(const Selection *selection, const char *typed, Excerpts *excerpts) {
    uint32_t first, last;
    bool *files = place_files(selection, typed, &first, &last);
    if (!files) return false;
    *excerpts = (Excerpts){.files = files, .by_lines = true, .first = first, .last = last};
    for (Id file = 0; file < selection->profile->files.count; file++)
        if (files[file])
            array_push(&excerpts->ranges,
                       (Excerpt){file, first - MIN(first, AROUND_A_PLACE), last + AROUND_A_PLACE});
    return true;
}

/* Code that never ran may follow the last line that did. The end is the next closing brace that is
 * indented like the declaration, if one comes before any other such line. */
static uint32_t closing_line(const SourceText *text, Excerpt excerpt) {
    if (!text || excerpt.last > text->lines.count) return excerpt.last;
    size_t indent = strspn(text->lines.at[excerpt.first - 1], " ");
    for (uint32_t number = excerpt.last;
         number <= MIN(text->lines.count, excerpt.last + FARTHEST_CLOSING); number++) {
        const char *line = text->lines.at[number - 1];
        size_t spaces = strspn(line, " ");
        if (!line[spaces] || spaces > indent || number == excerpt.first) continue;
        return spaces == indent && line[spaces] == '}' ? number : excerpt.last;
    }
    return excerpt.last;
}

static void add_functions(const Profile *profile, Sources *sources, const bool *chosen,
                          Excerpts *excerpts) {
    Map index = {0};
    excerpts->by_lines = true;
    memset(excerpts->files, false, profile->files.count);
    array_each(frame, &profile->frames) {
        Line line = profile->lines.at[frame->line],
             declared = profile->lines.at[profile->functions.at[frame->function].line];
        if (!chosen[frame->function] || !line.number || line.file != declared.file ||
            line.number < declared.number)
            continue;
        Id fresh = excerpts->ranges.count, id = map_intern(&index, frame->function, fresh);
        if (id == fresh)
            array_push(&excerpts->ranges,
                       (Excerpt){line.file, declared.number ? declared.number : line.number, 0});
        Excerpt *range = &excerpts->ranges.at[id];
        range->first = MIN(range->first, line.number);
        range->last = MAX(range->last, line.number);
        excerpts->files[line.file] = true;
    }
    array_each(range, &excerpts->ranges) range->last =
        closing_line(source_text(sources, range->file), *range);
    map_free(&index);
}

/* Returns whether the word was taken for a function's name. */
static bool add_named(const Selection *selection, Sources *sources, const FileCosts *costs,
                      const char *typed, Excerpts *excerpts) {
    const Profile *profile = selection->profile;
    bool any_file = false, own_file = false, own_function = false;
    excerpts->files = allocate(profile->files.count, sizeof(bool));
    array_each(cost, costs) {
        if (cost->file == UNKNOWN_FILE || !path_matches(typed, profile->files.at[cost->file].path))
            continue;
        any_file = excerpts->files[cost->file] = true;
        own_file |= selection->own_files[cost->file];
    }
    if (own_file || (any_file && strpbrk(typed, "*?./"))) return false;
    bool *chosen = allocate(profile->functions.count, sizeof *chosen);
    bool any_function = match_functions(selection, typed, chosen);
    for (Id id = 0; id < profile->functions.count; id++)
        own_function |= chosen[id] && selection->mine[id];
    bool is_function = own_function || (any_function && !any_file);
    if (is_function) add_functions(profile, sources, chosen, excerpts);
    free(chosen);
    return is_function;
}

static bool refuse_unmatched(const Selection *selection, Names *names, const FileCosts *costs,
                             const char *typed, Error *error) {
    const char *paths[3] = {"", "", ""};
    size_t count = 0;
    array_each(cost, costs) {
        if (cost->file != UNKNOWN_FILE && count < COUNT_OF(paths))
            paths[count++] = short_path(names, cost->file);
    }
    char *nearest = strpbrk(typed, "./") ? copy_string("") : nearest_names(selection, typed);
    refuse(error, "--source: no file with a cost matches \"%s\"%s%s%s%s%s%s%s%s", typed,
           count ? "; the costliest are " : "", paths[0], count > 1 ? ", " : "", paths[1],
           count > 2 ? ", " : "", paths[2], *nearest ? "; the nearest functions are " : "",
           nearest);
    free(nearest);
    return false;
}

bool find_excerpts(const Selection *selection, Names *names, Sources *sources,
                   const FileCosts *costs, const char *typed, Excerpts *excerpts, Error *error) {
    *excerpts = (Excerpts){0};
    bool is_function = !add_place(selection, typed, excerpts) &&
                       add_named(selection, sources, costs, typed, excerpts);
    array_each(cost, costs) {
        if (!excerpts->files[cost->file]) continue;
        const SourceText *text = excerpts->first ? source_text(sources, cost->file) : NULL;
        if (!text || excerpts->first <= text->lines.count) return true;
        excerpts_free(excerpts);
        return refuse(error, "--source: %s has only %zu lines", short_path(names, cost->file),
                      text->lines.count);
    }
    excerpts_free(excerpts);
    if (is_function)
        return refuse(error, "--source: no line of %s has a cost here; --disasm needs no lines",
                      typed);
    return refuse_unmatched(selection, names, costs, typed, error);
}

void excerpts_free(Excerpts *excerpts) {
    free_each(excerpts->files, excerpts->ranges.at);
}

bool excerpts_hold(const Excerpts *excerpts, Id file, size_t number) {
    array_each(range, &excerpts->ranges) {
        if (range->file == file && number >= range->first && number <= range->last) return true;
    }
    return false;
}
