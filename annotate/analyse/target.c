/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/target.h"

#include "analyse/files.h"
#include "analyse/match.h"
#include "analyse/names.h"
#include "util/text.h"

#include <fnmatch.h>
#include <regex.h>

Target target_new(const Profile *profile) {
    return (Target){.functions = allocate(profile->functions.count, sizeof(bool)),
                    .lines = allocate(profile->lines.count, sizeof(bool))};
}

void target_free(Target *target) {
    free_each(target->functions, target->lines);
}

/* The file of a place, to be freed; NULL where the text is no place. */
static char *split_place(const char *typed, uint32_t *first, uint32_t *last) {
    regex_t pattern;
    regmatch_t parts[4];
    if (regcomp(&pattern, ":([0-9]{1,9})(-([0-9]{1,9}))?(:[0-9]+)?:?$", REG_EXTENDED)) return NULL;
    bool found = regexec(&pattern, typed, COUNT_OF(parts), parts, 0) == 0 && parts[0].rm_so > 0;
    regfree(&pattern);
    if (!found) return NULL;
    *first = strtoul(typed + parts[1].rm_so, NULL, 10);
    *last = parts[3].rm_so < 0 ? *first : strtoul(typed + parts[3].rm_so, NULL, 10);
    const char *cut = strstr(typed, "…"), *end = typed + parts[0].rm_so;
    if (!cut) return format_string("%.*s", (int)(end - typed), typed);
    const char *rest = cut + strlen("…");
    return format_string("%.*s*%.*s", (int)(cut - typed), typed, (int)(end - rest), rest);
}

/* Of several files that fit, a report's own spelling wins, and then your code. */
bool *place_files(const Selection *selection, const char *typed, uint32_t *first, uint32_t *last) {
    const Profile *profile = selection->profile;
    char *path = split_place(typed, first, last);
    if (!path) return NULL;
    Names *names = names_new(selection, false);
    int *fits = allocate(profile->files.count, sizeof *fits), best = 0;
    for (Id id = UNKNOWN_FILE + 1; id < profile->files.count; id++) {
        if (strcmp(short_path(names, id), path) == 0)
            fits[id] = 3;
        else if (path_matches(path, profile->files.at[id].path) &&
                 (fnmatch(base_name(path), base_name(profile->files.at[id].path), 0) == 0 ||
                  strcmp(base_name(path), base_name(profile->files.at[id].path)) == 0))
            fits[id] = 1 + selection->own_files[id];
        if (fits[id] > best) best = fits[id];
    }
    bool *files = best ? allocate(profile->files.count, sizeof *files) : NULL;
    for (Id id = 0; files && id < profile->files.count; id++) files[id] = fits[id] == best;
    names_free(names);
    free_each(fits, path);
    return files;
}

/* Returns 0 if a line of the range has code that ran, else the nearest that has, or UINT32_MAX. */
static uint32_t add_lines(Target *target, const Profile *profile, const bool *files, uint32_t first,
                          uint32_t last) {
    uint32_t nearest = UINT32_MAX;
    array_each(frame, &profile->frames) {
        Line line = profile->lines.at[frame->line];
        if (!files[line.file] || !line.number) continue;
        if (line.number >= first && line.number <= last) {
            target->lines[frame->line] = target->has_lines = true;
            nearest = 0;
        }
        int64_t off = llabs((int64_t)line.number - first), best = llabs((int64_t)nearest - first);
        if (nearest && (off < best || (off == best && line.number > nearest)))
            nearest = line.number;
    }
    return nearest;
}

/* Reports give a function's place as its head, where an inlined one has no code. */
static bool add_declared(Target *target, const Profile *profile, const bool *files,
                         uint32_t number) {
    bool any = false;
    array_each(frame, &profile->frames) {
        Line head = profile->lines.at[profile->functions.at[frame->function].line];
        if (number && files[head.file] && head.number == number)
            any = target->functions[frame->function] = true;
    }
    return any;
}

bool target_add(Target *target, const Selection *selection, const char *option, const char *typed,
                Error *error) {
    uint32_t first, last;
    bool *files = place_files(selection, typed, &first, &last);
    if (files) {
        uint32_t nearest = add_lines(target, selection->profile, files, first, last);
        if (nearest && first == last && add_declared(target, selection->profile, files, first))
            nearest = 0;
        free(files);
        if (nearest == UINT32_MAX) return refuse(error, "%s: no code ran at %s", option, typed);
        return !nearest || refuse(error, "%s: no code ran at %s; the nearest line with some is %u",
                                  option, typed, nearest);
    }
    if (require_functions(selection, option, typed, target->functions, error)) return true;
    char *path = split_place(typed, &first, &last);
    if (path)
        refuse(error, "%s: no source file in the profile matches \"%s\"; --by=file lists them",
               option, path);
    free(path);
    return false;
}

bool *target_frames(const Target *target, const Profile *profile) {
    bool *frames = allocate(profile->frames.count, sizeof *frames);
    for (Id id = 0; id < profile->frames.count; id++) {
        const Frame *frame = &profile->frames.at[id];
        frames[id] = target->functions[frame->function] || target->lines[frame->line] ||
                     (frame->inlined_into != NONE && frames[frame->inlined_into]);
    }
    return frames;
}
