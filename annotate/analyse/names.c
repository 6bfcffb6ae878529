/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/names.h"

#include "analyse/bodies.h"
#include "util/graph.h"
#include "util/path.h"
#include "util/text.h"

#include <ctype.h>
#include <limits.h>
#include <unistd.h>

enum { LONGEST_QUALIFIER = 44, LONGEST_TYPES = 160 };

struct Names {
    const Selection *selection;
    bool full;
    const char **functions, **files; /* each entry NULL until it is asked for */
    Id *bare;                        /* per function, a string of `strings` */
    bool *called;                    /* per function, whether it has code of its own */
    Groups alike;                    /* functions by bare name */
    StringTable strings;
};

Names *names_new(const Selection *selection, bool full) {
    Names *names = allocate(1, sizeof *names);
    *names = (Names){.selection = selection, .full = full};
    return names;
}

void names_free(Names *names) {
    free((void *)names->functions);
    free((void *)names->files);
    free(names->bare);
    free(names->called);
    groups_free(&names->alike);
    string_table_free(&names->strings);
    free(names);
}

/* Takes over `text`. */
static Id keep_id(Names *names, char *text) {
    Id id = string_intern(&names->strings, text, strlen(text));
    free(text);
    return id;
}

static const char *keep(Names *names, char *text) {
    Id id = keep_id(names, text);
    return names->strings.strings.at[id];
}

/* Functions */

static bool is_generated(const Profile *profile, Id function) {
    return strcmp(function_object_path(profile, function), "[generated]") == 0;
}

/* A runtime's name for its code follows no rule of C++, and often ends in a whole path. */
static char *without_directories(const char *name) {
    const char *path = strchr(name, '/');
    if (!path || path == name || !strchr(" :(", path[-1])) return copy_string(name);
    return format_string("%.*s%s", (int)(path - name), name, base_name(path));
}

static char *bare_name_of(const Profile *profile, Id function) {
    const char *name = profile->functions.at[function].name;
    return is_generated(profile, function) ? without_directories(name) : bare_name(name);
}

static void group_alike(Names *names) {
    const Profile *profile = names->selection->profile;
    size_t count = profile->functions.count;
    names->functions = allocate(count, sizeof *names->functions);
    names->bare = allocate_ids(count);
    names->called = allocate(count, sizeof(bool));
    array_each(code, &profile->codes) names->called[code->function] = true;
    for (Id id = 0; id < count; id++)
        if (profile->functions.at[id].kind == FUNCTION_CODE)
            names->bare[id] = keep_id(names, bare_name_of(profile, id));
    names->alike = groups_new(names->strings.strings.count, names->bare, count, sizeof(Id));
}

/* In the order in which they are tried. Those from BY_ALL_TYPES on may be much longer. */
typedef enum {
    BY_CLONE,
    BY_PARAMETERS,
    BY_ARGUMENTS,
    BY_TYPES_1,
    BY_TYPES_2,
    BY_TYPES_3,
    BY_TYPES_4,
    BY_FILE,
    BY_OBJECT,
    BY_LINE,
    BY_ALL_TYPES,
    BY_QUALIFIED_TYPES,
    QUALIFIERS
} Qualifier;

static char *spelling(const char *name, Qualifier qualifier) {
    if (qualifier == BY_PARAMETERS) return name_with_parameters(name);
    if (qualifier == BY_ARGUMENTS) return name_with_arguments(name);
    if (qualifier >= BY_TYPES_1 && qualifier <= BY_TYPES_4)
        return name_with_types(name, 1 + (int)(qualifier - BY_TYPES_1), false);
    if (qualifier >= BY_ALL_TYPES)
        return name_with_types(name, INT_MAX, qualifier == BY_QUALIFIED_TYPES);
    return bare_name(name);
}

static char *qualified(const Names *names, Id id, Qualifier qualifier) {
    const Profile *profile = names->selection->profile;
    const Function *function = &profile->functions.at[id];
    if (is_generated(profile, id)) return bare_name_of(profile, id);
    const char *clone = function->name + name_length_without_clone(function->name);
    const char *file = base_name(function_path(profile, id));
    char *start = spelling(function->name, qualifier);
    if (starts_with(clone, " [clone ")) clone += strlen(" [clone ");
    char *name = format_string("%s%.*s", start, (int)strcspn(clone, "]"), clone), *result;
    free(start);
    if (qualifier < BY_FILE || qualifier > BY_LINE ||
        (qualifier != BY_OBJECT && !profile->lines.at[function->line].file))
        return name;
    if (qualifier == BY_LINE)
        result = format_string("%s (%s:%u)", name, file, profile->lines.at[function->line].number);
    else
        result = format_string("%s (%s)", name,
                               qualifier == BY_FILE ? file
                                                    : base_name(function_object_path(profile, id)));
    free(name);
    return result;
}

/* Where a name is shared by different files or binaries alone, and only one of its functions is
 * yours or else was called rather than inlined, that one keeps it. */
static void name_obvious_one(Names *names, Id bare) {
    const Function *functions = names->selection->profile->functions.at;
    Id best = NONE;
    int best_rank = 0;
    each_member(id, &names->alike, bare) {
        int rank = 2 * names->selection->mine[*id] + names->called[*id];
        if (functions[*id].name != functions[names->alike.members[names->alike.first[bare]]].name)
            return;
        if (rank >= best_rank) best = rank > best_rank ? *id : NONE;
        if (rank > best_rank) best_rank = rank;
    }
    if (best != NONE) names->functions[best] = names->strings.strings.at[bare];
}

/* A number follows as much of the types as fits. */
static void number_the_rest(Names *names, const Id *members, size_t count, size_t longest) {
    const Profile *profile = names->selection->profile;
    Map numbers = {0};
    for (Id i = 0; i < count; i++) {
        if (names->functions[members[i]]) continue;
        char *start = NULL;
        for (Qualifier by = BY_TYPES_4; !start && by >= BY_ARGUMENTS; by--) {
            start = spelling(profile->functions.at[members[i]].name, by);
            if (strlen(start) <= longest && !is_generated(profile, members[i])) break;
            free(start);
            start = NULL;
        }
        Id text = keep_id(names, start ? start : bare_name_of(profile, members[i]));
        Id number = map_intern(&numbers, text, 0) + 1;
        map_put(&numbers, text, number);
        names->functions[members[i]] =
            keep(names, format_string("%s#%u", names->strings.strings.at[text], number));
    }
    map_free(&numbers);
}

/* Each function takes the first spelling that none of the others shares, or else a number. */
static void name_alike(Names *names, Id bare) {
    const Id *members = names->alike.members + names->alike.first[bare];
    size_t count = names->alike.first[bare + 1] - names->alike.first[bare], left = count;
    size_t length = strlen(names->strings.strings.at[bare]);
    Id *spelled = allocate_ids(count);
    if (count == 1) names->functions[members[0]] = names->strings.strings.at[bare];
    name_obvious_one(names, bare);
    for (Qualifier qualifier = 0; count > 1 && left && qualifier < QUALIFIERS; qualifier++) {
        size_t longest = length + (qualifier < BY_ALL_TYPES ? LONGEST_QUALIFIER : LONGEST_TYPES);
        Map only_user = {0};
        for (Id i = 0; i < count; i++) {
            spelled[i] = keep_id(names, qualified(names, members[i], qualifier));
            if (map_intern(&only_user, spelled[i], i) != i) map_put(&only_user, spelled[i], count);
        }
        for (Id i = 0; i < count; i++) {
            const char *text = names->strings.strings.at[spelled[i]];
            if (names->functions[members[i]] || map_find(&only_user, spelled[i]) != i ||
                strlen(text) > longest)
                continue;
            if (spelled[i] == bare && qualifier == BY_PARAMETERS) continue;
            names->functions[members[i]] = text;
            left--;
        }
        map_free(&only_user);
    }
    if (left) number_the_rest(names, members, count, length + LONGEST_QUALIFIER);
    free(spelled);
}

const char *short_name(Names *names, Id function) {
    const Function *known = &names->selection->profile->functions.at[function];
    if (names->full || known->kind != FUNCTION_CODE) return known->name;
    if (!names->functions) group_alike(names);
    if (!names->functions[function]) name_alike(names, names->bare[function]);
    return names->functions[function];
}

const char *plain_name(Names *names, Id function) {
    const Function *known = &names->selection->profile->functions.at[function];
    return names->full || known->kind != FUNCTION_CODE
               ? known->name
               : keep(names, bare_name_of(names->selection->profile, function));
}

/* `f::{lambda}` for `f::{lambda}::operator()`, and for Clang's `f::$_3::operator()`. */
static char *without_call_operators(const char *name) {
    static const char call[] = "::operator()";
    char *text = allocate(strlen(name) + 1, 1), *end = text;
    while (*name) {
        size_t type = starts_with(name, "$_") ? 2 + strspn(name + 2, "0123456789") : *name == '}';
        if (type && starts_with(name + type, call)) {
            end = stpcpy(end, *name == '}' ? "}" : "{lambda}");
            name += type + strlen(call);
        } else {
            *end++ = *name++;
        }
    }
    return text;
}

const char *brief_name(Names *names, Id function) {
    const Function *known = &names->selection->profile->functions.at[function];
    if (names->full || known->kind != FUNCTION_CODE) return known->name;
    Id starter = outline_starter(names->selection->profile, function);
    if (starter != NONE) return brief_name(names, starter);
    const char *name = plain_name(names, function);
    if (is_generated(names->selection->profile, function)) return name;
    name = keep(names, without_call_operators(name));
    const char *last = name, *second_last = name;
    for (const char *at = name; (at = strstr(at, "::")); at += 2) {
        if (at[2] == '{') continue; /* a closure goes with its function */
        second_last = last;
        last = at + 2;
    }
    if (names->selection->mine[function])
        return isupper((unsigned char)*second_last) ? second_last : last;
    return keep(names, public_name(second_last));
}

/* Files */

static const char *last_components(const char *path, int count) {
    const char *start = path + strlen(path);
    while (start > path && (start[-1] != '/' || --count)) start--;
    return start;
}

/* Inside the current directory a path is relative to it. Any other keeps its last components: one
 * for your files and two for a library's, or as many more as tell it from the others. */
static void name_files(Names *names) {
    const Profile *profile = names->selection->profile;
    size_t count = profile->files.count, left = count;
    char *here = getcwd(NULL, 0);
    Id *tails = allocate_ids(count);
    names->files = allocate(count, sizeof *names->files);
    for (int components = 1; left; components++) {
        Map only_user = {0};
        for (Id id = 0; id < count; id++) {
            tails[id] = keep_id(
                names, copy_string(last_components(profile->files.at[id].path, components)));
            if (map_intern(&only_user, tails[id], id) != id) map_put(&only_user, tails[id], count);
        }
        for (Id id = 0; id < count; id++) {
            const File *file = &profile->files.at[id];
            const char *tail = last_components(file->path, components);
            const char *relative = names->selection->own_files[id] && here && here[1]
                                       ? path_inside(file->path, here)
                                       : NULL;
            bool enough =
                map_find(&only_user, tails[id]) == id &&
                (names->selection->own_files[id] || (components > 1 && !starts_with(tail, "src/")));
            if (names->files[id] || !(relative || enough || tail == file->path || components > 16))
                continue;
            names->files[id] = relative ? relative : components > 16 ? file->path : tail;
            left--;
        }
        map_free(&only_user);
    }
    free(tails);
    free(here);
}

const char *short_path(Names *names, Id file) {
    if (names->full) return names->selection->profile->files.at[file].path;
    if (!names->files) name_files(names);
    return names->files[file];
}

const char *short_line(Names *names, Id line) {
    Line known = names->selection->profile->lines.at[line];
    const char *path = short_path(names, known.file);
    return known.number ? keep(names, format_string("%s:%u", path, known.number)) : path;
}
