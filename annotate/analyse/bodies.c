/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compilers name a part in one of three ways:
 *
 *     wholly    ns::run(int)::{lambda()#1}::operator()   app::run::{{closure}}   run._omp_fn.0
 *     partly    run::{lambda}::operator(), for an inlined lambda of GCC's: which `run` is it?
 *     not at all    .omp_outlined.   {closure#0}, where there are only line tables
 *
 * The first kind is matched by name. The others belong to the function around their first line. A
 * function is known to reach from its definition to the last of its lines that ran; where none
 * reaches a part, the nearest one above it is taken. */
#include "analyse/bodies.h"

#include "analyse/abridge.h"
#include "util/text.h"

#include <ctype.h>

/* By name */

static bool starts_part(const char *at) {
    static const char *const marks[] = {"::{", "::$_", "::'lambda", "::<lambda(", ".omp_outlined"};
    static const char *const numbered[] = {"._omp_fn.", "._omp_cpyfn.", ".func",
                                           ".gowrap",   ".deferwrap",   "-range"};
    if (!strchr(":.-", *at)) return false;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (starts_with(at, marks[i])) return true;
    for (size_t i = 0; i < COUNT_OF(numbered); i++)
        if (starts_with(at, numbered[i]) && isdigit((unsigned char)at[strlen(numbered[i])]))
            return true;
    return false;
}

/* Where the next part starts after `at`, outside all brackets; or NULL. */
static const char *next_part(const char *name, const char *at) {
    for (int depth = 0; *at; at++) {
        if (!depth && at > name && starts_part(at)) return at;
        if (starts_with(at, "operator"))
            at += strlen("operator") + strspn(at + strlen("operator"), "<>=-") - 1;
        else if (starts_with(at, "->"))
            at++;
        else
            depth += (strchr("<([{", *at) != NULL) - (strchr(">)]}", *at) != NULL);
    }
    return NULL;
}

static bool mentions_part(const char *name) {
    for (const char *at = name; *at; at++)
        if (starts_part(at)) return true;
    return false;
}

static bool has_fitting_start(const char *name, const char *typed, NameTest *fits) {
    bool found = false;
    for (const char *end = next_part(name, name); end && !found; end = next_part(name, end + 1)) {
        char *outer = format_string("%.*s", (int)(end - name), name);
        found = fits(typed, outer);
        free(outer);
    }
    return found;
}

/* As `f()::{lambda()#1}&& std::forward<...>(...)` does. */
static bool returns_lambda(const char *name) {
    for (const char *at = next_part(name, name); at; at = next_part(name, at + 1)) {
        const char *end = starts_with(at, "::$_")        ? at + strspn(at, ":$_0123456789")
                          : starts_with(at, "::{lambda") ? strchrnul(at, '}')
                                                         : "";
        end += *end == '}';
        if (*end && strchr(" &*", *end)) return true;
    }
    return false;
}

/* The bare name leaves out the lambdas that are only template arguments. */
bool is_named_inside(const char *name, const char *typed, NameTest *fits) {
    if (!mentions_part(name) || returns_lambda(name)) return false;
    char *bare = bare_name(name);
    bool found = next_part(bare, bare) &&
                 (has_fitting_start(bare, typed, fits) || has_fitting_start(name, typed, fits));
    free(bare);
    return found;
}

/* By place */

typedef struct {
    Id file;
    uint32_t first, last; /* lines; 0 where unknown */
} Extent;

static Extent *find_extents(const Profile *profile) {
    Extent *extents = allocate(profile->functions.count, sizeof *extents);
    for (Id id = 0; id < profile->functions.count; id++) {
        Line line = profile->lines.at[profile->functions.at[id].line];
        extents[id] = (Extent){line.file, line.number, line.number};
    }
    array_each(frame, &profile->frames) {
        Extent *extent = &extents[frame->function];
        Line line = profile->lines.at[frame->line];
        bool is_declared = profile->lines.at[profile->functions.at[frame->function].line].number;
        if (!line.number) continue;
        if (!extent->first) *extent = (Extent){line.file, line.number, line.number};
        if (line.file != extent->file) continue;
        if (line.number > extent->last) extent->last = line.number;
        if (line.number < extent->first && !is_declared) extent->first = line.number;
    }
    return extents;
}

static bool is_outline(const char *name) {
    return starts_with(name, ".omp_") || starts_with(name, ".omp.") ||
           (strstr(name, "._omp_fn.") && !strchr(name, '('));
}

/* Where there are only line tables, this may as well be a named class's. */
static bool may_be_lambda(const char *name) {
    return starts_with(name, "operator()") && !strstr(name, "::");
}

/* This is all of a function's body, and never a part of the function above. */
static bool is_async_body(const char *name) {
    return starts_with(name, "{async_fn#");
}

static bool is_unnamed(const char *name) {
    return is_outline(name) || starts_with(name, "{closure") || starts_with(name, "{coroutine") ||
           (starts_with(name, "{async_") && !is_async_body(name)) || may_be_lambda(name);
}

/* The bare name that a partly named part gives for its function, to be freed; or NULL. */
static char *partial_owner(const char *name) {
    if (strstr(name, ".Frame*)") || strstr(name, ".frame*)")) return bare_name(name); /* GCC's */
    const char *end = mentions_part(name) ? next_part(name, name) : NULL;
    if (!end || strcspn(name, "(<") < (size_t)(end - name)) return NULL;
    return format_string("%.*s", (int)(end - name), name);
}

static bool is_called(const char *name, const char *partial) {
    char *bare = bare_name(name);
    bool is = ends_with(bare, partial) &&
              (strlen(bare) == strlen(partial) || bare[strlen(bare) - strlen(partial) - 1] == ':');
    free(bare);
    return is;
}

/* The nearest function above a stack that is in the same binary, and no part of OpenMP. */
static Id starter_above(const Profile *profile, Id stack) {
    Id object = profile->functions.at[stack_function(profile, stack)].object;
    for (; profile->stacks.at[stack].parent != NONE; stack = profile->stacks.at[stack].parent) {
        Id id =
            profile->frames.at[profile->sites.at[profile->stacks.at[stack].site].frame].function;
        const Function *caller = &profile->functions.at[id];
        if (caller->object == object && caller->kind == FUNCTION_CODE &&
            !is_outline(caller->name) && !starts_with(caller->name, "__kmp"))
            return id;
    }
    return NONE;
}

/* The thread that starts a parallel region runs it too. Any thread may run a task. */
Id outline_starter(const Profile *profile, Id outline) {
    if (!starts_with(profile->functions.at[outline].name, ".omp_outlined")) return NONE;
    Id called = outline, starter = NONE;
    for (Id id = 0; id < profile->frames.count; id++)
        if (profile->frames.at[id].function == outline && profile->frames.at[id].depth)
            called = profile->frames.at[frame_at_depth(profile, id, 0)].function;
    if (!starts_with(profile->functions.at[called].name, ".omp_outlined")) return NONE;
    for (Id stack = 0; stack < profile->stacks.count; stack++) {
        Id above = stack_function(profile, stack) == called ? starter_above(profile, stack) : NONE;
        if (above == NONE) continue;
        if (starter != NONE && starter != above) return NONE;
        starter = above;
    }
    return starter;
}

/* Of several instances of one template, the one that starts the part takes it, or else any. */
static bool lies_in_chosen(const Profile *profile, const Extent *extents, const bool *chosen,
                           Id part, const char *partial) {
    Extent inner = extents[part];
    bool must_reach = may_be_lambda(profile->functions.at[part].name), is_chosen = false;
    uint64_t best = 0;
    for (Id id = 0; id < profile->functions.count; id++) {
        Extent outer = extents[id];
        const char *name = profile->functions.at[id].name;
        if (outer.file != inner.file || !outer.first || outer.first > inner.first) continue;
        bool reaches = outer.last >= inner.first;
        uint64_t rank = key_pair(reaches, outer.first);
        if (id == part || rank < best || (must_reach && !reaches) || is_unnamed(name) ||
            (partial && !is_called(name, partial)))
            continue;
        is_chosen = chosen[id] || (rank == best && is_chosen);
        best = rank;
    }
    Id starter = is_chosen ? outline_starter(profile, part) : NONE;
    bool is_instance = starter != NONE && extents[starter].file == inner.file &&
                       extents[starter].first == (uint32_t)best &&
                       !is_unnamed(profile->functions.at[starter].name);
    return is_instance ? chosen[starter] : is_chosen;
}

static bool is_run_by_chosen(const Profile *profile, const bool *chosen, Id outline) {
    for (Id stack = 0; stack < profile->stacks.count; stack++) {
        Id above = stack_function(profile, stack) == outline ? starter_above(profile, stack) : NONE;
        if (above != NONE && chosen[above]) return true;
    }
    return false;
}

/* The name in the last `async fn NAME` up to a line, to be freed; or NULL. */
static char *async_name_above(const char *text, uint32_t line) {
    static const char keywords[] = "async fn ";
    const char *end = text, *name = NULL;
    while (line-- && *end) end = strchrnul(end + (end > text), '\n');
    for (const char *at = text; (at = memmem(at, end - at, keywords, strlen(keywords)));)
        name = at += strlen(keywords);
    return name ? format_string("%.*s", (int)strcspn(name, "(< \n"), name) : NULL;
}

void choose_async_bodies(const Profile *profile, const char *typed, NameTest *fits, bool *chosen) {
    Extent *extents = find_extents(profile);
    for (Id id = 0; id < profile->functions.count; id++) {
        const char *text = profile->files.at[extents[id].file].sealed_text;
        if (!text || !is_async_body(profile->functions.at[id].name)) continue;
        char *name = async_name_above(text, extents[id].first);
        const char *scopes_end = strrchr(typed, ':');
        if (name && fits(scopes_end && !strpbrk(typed, "*?") ? scopes_end + 1 : typed, name))
            chosen[id] = true;
        free(name);
    }
    free(extents);
}

void choose_unnamed_parts(const Profile *profile, bool *chosen) {
    Extent *extents = find_extents(profile);
    bool *has_chosen = allocate(profile->files.count, sizeof *has_chosen);
    Ids parts = {0};
    for (Id id = 0; id < profile->functions.count; id++) has_chosen[extents[id].file] |= chosen[id];
    for (Id id = 0; id < profile->functions.count; id++) {
        const char *name = profile->functions.at[id].name;
        if (chosen[id]) continue;
        if (!extents[id].first) {
            if (starts_with(name, ".omp_") && is_run_by_chosen(profile, chosen, id))
                array_push(&parts, id);
        } else if (has_chosen[extents[id].file]) {
            char *partial = is_unnamed(name) ? NULL : partial_owner(name);
            if ((partial || is_unnamed(name)) &&
                lies_in_chosen(profile, extents, chosen, id, partial))
                array_push(&parts, id);
            free(partial);
        }
    }
    array_each(part, &parts) chosen[*part] = true;
    free_each(extents, has_chosen, parts.at);
}
