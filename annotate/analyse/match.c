/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/match.h"

#include "analyse/bodies.h"
#include "analyse/names.h"
#include "model/demangle.h"
#include "util/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <sys/param.h>

enum { NEAREST_COUNT = 3, LONGEST_COMPARED = 120 };

static bool same_but_for_spaces(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || !*a) return *a == *b;
    }
}

/* What follows the next `::`, `->`, `.`, `/` or `\`; NULL after the last. */
static const char *next_component(const char *name) {
    for (; *name; name++) {
        if (starts_with(name, "::") || starts_with(name, "->")) return name + 2;
        if (strchr("./\\", *name)) return name + 1;
    }
    return NULL;
}

/* Takes over `spelling`. */
static bool matches_tail(const char *typed, char *spelling) {
    bool found = false, wild = strpbrk(typed, "*?");
    for (const char *tail = spelling; tail && !found; tail = next_component(tail))
        found =
            same_but_for_spaces(typed, tail) || (wild && fnmatch(typed, tail, FNM_NOESCAPE) == 0);
    free(spelling);
    return found;
}

bool name_matches(const char *typed, const char *name) {
    if (strcmp(typed, name) == 0 || matches_tail(typed, bare_name(name))) return true;
    if (*name == '_' && matches_tail(typed, public_name(name))) return true;
    if (!strpbrk(typed, "(<{"))
        return strpbrk(typed, "*?") && !strchr(name, '<') &&
               fnmatch(typed, name, FNM_NOESCAPE) == 0;
    return matches_tail(typed, name_with_parameters(name)) ||
           matches_tail(typed, name_with_arguments(name)) ||
           matches_tail(typed, format_string("%.*s", (int)name_length_without_clone(name), name));
}

static bool can_be_named(const Function *function) {
    return function->kind != FUNCTION_STUB && function->kind != FUNCTION_THREAD;
}

static bool is_same_name(const char *typed, const char *name) {
    return strcmp(typed, name) == 0;
}

/* A narrow column drops a name's first components, and then cuts it at a `…`. */
static bool is_printed_as(const char *typed, const char *name) {
    const char *cut = strstr(typed, "…");
    for (const char *tail = name; tail; tail = next_component(tail)) {
        size_t kept = cut ? (size_t)(cut - typed) : 0;
        if (cut ? strncmp(tail, typed, kept) == 0 && ends_with(tail + kept, cut + strlen("…"))
                : strcmp(tail, typed) == 0)
            return true;
        if (!strstr(tail, "::")) break;
    }
    return false;
}

static void match_printed_names(const Selection *selection, const char *typed, bool *found) {
    const Profile *profile = selection->profile;
    Names *names = names_new(selection, false);
    for (Id id = 0; id < profile->functions.count; id++) {
        const Function *function = &profile->functions.at[id];
        if (!can_be_named(function) || !is_printed_as(typed, short_name(names, id))) continue;
        found[id] = true;
        for (Id part = 0; part < profile->functions.count; part++)
            found[part] |=
                profile->functions.at[part].object == function->object &&
                is_named_inside(profile->functions.at[part].name, function->name, is_same_name);
    }
    names_free(names);
}

/* Fortran's, Ada's and Pascal's functions go by their names in the source, but a symbol will do. */
static void match_symbols(const Profile *profile, const char *typed, bool *found) {
    array_each(code, &profile->codes) {
        if (code->from_dwarf && !starts_with(code->symbol, "_Z") &&
            !starts_with(code->symbol, "_R"))
            found[code->function] |= name_matches(typed, code->symbol);
    }
}

/* A function that was folded into another means that one, unless its own calls were told apart. */
static bool match_aliases(const Profile *profile, const char *typed, bool *found) {
    bool ran = false, any = false;
    for (Id stack = 0; stack < profile->stacks.count && !ran; stack++)
        ran = found[stack_function(profile, stack)];
    for (Id id = 0; id < profile->functions.count; id++) {
        const Function *function = &profile->functions.at[id];
        if (ran && !function->ambiguous) continue;
        for (const char *at = function->aliases; at && *at; at = strchr(at, '\n') + 1) {
            char *alias = format_string("%.*s", (int)strcspn(at, "\n"), at);
            if (name_matches(typed, alias)) any = found[id] = true;
            free(alias);
        }
    }
    return any;
}

static bool is_or_is_inside(const char *name, const char *typed, NameTest *fits) {
    return fits(typed, name) || is_named_inside(name, typed, fits);
}

/* Where a name fits both your code and a library's, such as `parse`, it means yours. */
size_t match_functions(const Selection *selection, const char *typed, bool *matches) {
    const Profile *profile = selection->profile;
    bool *found = allocate(profile->functions.count, sizeof *found), any = false, any_mine = false;
    char *name = demangle(typed);
    for (Id id = 0; id < profile->functions.count; id++) {
        const Function *function = &profile->functions.at[id];
        any |= found[id] =
            can_be_named(function) && is_or_is_inside(function->name, name, name_matches);
        any_mine |= found[id] && selection->mine[id];
    }
    any |= match_aliases(profile, name, found);
    if (!any) match_printed_names(selection, typed, found);
    if (!any) match_symbols(profile, typed, found);
    for (Id id = 0; any_mine && !strpbrk(typed, "*?") && id < profile->functions.count; id++)
        if (found[id] && !selection->mine[id])
            found[id] = is_or_is_inside(profile->functions.at[id].name, name, is_same_name);
    choose_async_bodies(profile, name, name_matches, found);
    choose_unnamed_parts(profile, found);
    size_t count = 0;
    for (Id id = 0; id < profile->functions.count; id++) {
        matches[id] |= found[id];
        count += found[id];
    }
    free(name);
    free(found);
    return count;
}

static size_t edit_distance(const char *a, const char *b) {
    size_t row[LONGEST_COMPARED + 1], length = strnlen(b, LONGEST_COMPARED);
    for (size_t j = 0; j <= length; j++) row[j] = j;
    for (size_t i = 0; a[i] && i < LONGEST_COMPARED; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced =
                diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

static size_t distance_to(const char *typed, bool mine, const char *bare) {
    size_t least = SIZE_MAX;
    if (strcasestr(bare, typed)) least = 2;
    for (const char *tail = bare; tail; tail = next_component(tail)) {
        size_t distance = edit_distance(typed, tail);
        least = MIN(least, distance);
    }
    return 2 * least + !mine;
}

typedef struct {
    size_t distance;
    char *name;
} Candidate;

static int nearest_first(const void *a, const void *b, void *unused) {
    (void)unused;
    const Candidate *left = a, *right = b;
    return left->distance == right->distance ? strcmp(left->name, right->name)
                                             : ORDER(left->distance, right->distance);
}

char *nearest_names(const Selection *selection, const char *typed) {
    ARRAY(Candidate) candidates = {0};
    array_each(function, &selection->profile->functions) {
        if (!can_be_named(function)) continue;
        char *bare = bare_name(function->name);
        array_push(
            &candidates,
            (Candidate){distance_to(typed,
                                    selection->mine[function - selection->profile->functions.at],
                                    bare),
                        bare});
    }
    array_sort(&candidates, nearest_first, NULL);
    char *list = copy_string("");
    for (size_t i = 0, listed = 0; i < candidates.count && listed < NEAREST_COUNT; i++) {
        if (i && strcmp(candidates.at[i].name, candidates.at[i - 1].name) == 0) continue;
        char *longer = format_string("%s%s%s", list, listed++ ? ", " : "", candidates.at[i].name);
        free(list);
        list = longer;
    }
    array_each(candidate, &candidates) free(candidate->name);
    array_free(&candidates);
    return list;
}

bool require_functions(const Selection *selection, const char *option, const char *typed,
                       bool *matches, Error *error) {
    if (match_functions(selection, typed, matches)) return true;
    char *nearest = nearest_names(selection, typed);
    refuse(error, "%s: no function that ran matches \"%s\"%s%s", option, typed,
           *nearest ? "; the nearest are " : "", nearest);
    free(nearest);
    return false;
}
