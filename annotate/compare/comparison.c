/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/comparison.h"

#include "analyse/abridge.h"
#include "compare/pairing.h"
#include "util/text.h"

typedef struct {
    const Report *const *side;
    Pairing files, functions;
    size_t path_depth;
    Key *whole_shape[SIDES], *entry_shape[SIDES]; /* per function with no symbol */
} Matcher;

static const Profile *profile_on(const Matcher *matcher, Side side) {
    return matcher->side[side]->profile;
}

/* Files: by ever fewer trailing components of the path, since build directories differ. */

enum { WHOLE_PATH = 4096, LONGEST_SUFFIX = 12 };

static Key path_suffix(const void *data, Side side, Id file) {
    const Matcher *matcher = data;
    const char *path = profile_on(matcher, side)->files.at[file].path;
    const char *start = path + strlen(path);
    for (size_t depth = matcher->path_depth; start > path; start--)
        if (start[-1] == '/' && --depth == 0) break;
    return key_of_text(start);
}

static void pair_files(Matcher *matcher) {
    matcher->path_depth = WHOLE_PATH;
    pair_unique(&matcher->files, path_suffix, matcher);
    for (matcher->path_depth = LONGEST_SUFFIX; matcher->path_depth; matcher->path_depth--)
        pair_unique(&matcher->files, path_suffix, matcher);
}

static Id defining_file(const Matcher *matcher, Side side, Id function) {
    const Profile *profile = profile_on(matcher, side);
    return profile->lines.at[profile->functions.at[function].line].file;
}

/* A renamed file is known by the functions in it. */
static void pair_files_by_functions(Matcher *matcher) {
    for (Id before = 0; before < matcher->functions.count[BEFORE]; before++) {
        Id after = matcher->functions.partner[BEFORE][before];
        if (after != NONE)
            pair_items(&matcher->files, defining_file(matcher, BEFORE, before),
                       defining_file(matcher, AFTER, after));
    }
}

/* Functions with no symbol are named by address, which a rebuild moves. They are known by the
 * positions and sizes of the instructions that ran. */

static bool has_no_symbol(const Function *function) {
    return function->kind == FUNCTION_CODE && strstr(function->name, "+0x");
}

static void find_shapes(Matcher *matcher, Side side) {
    const Profile *profile = profile_on(matcher, side);
    Key *whole = matcher->whole_shape[side] = allocate(profile->functions.count, sizeof(Key));
    Key *entry = matcher->entry_shape[side] = allocate(profile->functions.count, sizeof(Key));
    array_each(block, &profile->blocks) {
        Id function = profile->codes.at[block->code].function;
        if (!block->lengths[0] || !has_no_symbol(&profile->functions.at[function])) continue;
        Key shape = key_with(key_of_text(block->lengths), (uint64_t)block->offset);
        whole[function] += shape;
        if (block->offset == 0) entry[function] = shape;
    }
}

static Key whole_shape(const void *data, Side side, Id function) {
    return ((const Matcher *)data)->whole_shape[side][function];
}

static Key entry_shape(const void *data, Side side, Id function) {
    return ((const Matcher *)data)->entry_shape[side][function];
}

/* Functions with names */

static Key any_name(const void *data, Side side, Id id) {
    const Function *function = &profile_on(data, side)->functions.at[id];
    if (((const Matcher *)data)->side[side]->selection->hidden[id]) return NO_KEY;
    return key_with(key_of_text(function->name), function->kind);
}

/* An address is a name only within one build. */
static Key name(const void *data, Side side, Id id) {
    const Profile *profile = profile_on(data, side);
    const Function *function = &profile->functions.at[id];
    if (!has_no_symbol(function) || function->object == NONE) return any_name(data, side, id);
    const char *build = profile->objects.at[function->object].build_id;
    return build[0] ? key_with(any_name(data, side, id), key_of_text(build)) : NO_KEY;
}

static Key with_file(Key key, const Matcher *matcher, Side side, Id function) {
    Id file = defining_file(matcher, side, function);
    if (matcher->files.partner[side][file] == NONE) return NO_KEY;
    return key_with(key, side == AFTER ? file : matcher->files.partner[BEFORE][file]);
}

static Key with_object(Key key, const Matcher *matcher, Side side, Id function) {
    const char *path = function_object_path(profile_on(matcher, side), function);
    return key_with(key, key_of_text(base_name(path)));
}

static Key name_and_file(const void *data, Side side, Id function) {
    return with_file(name(data, side, function), data, side, function);
}

static Key name_file_and_object(const void *data, Side side, Id function) {
    return with_object(name_and_file(data, side, function), data, side, function);
}

static Key name_and_object(const void *data, Side side, Id function) {
    return with_object(name(data, side, function), data, side, function);
}

/* For a function whose parameters or template arguments changed. */
static Key bare_name_and_file(const void *data, Side side, Id function) {
    if (name(data, side, function) == NO_KEY) return NO_KEY;
    char *bare = bare_name(profile_on(data, side)->functions.at[function].name);
    Key key = key_of_text(bare);
    free(bare);
    return with_file(key, data, side, function);
}

static void pair_functions(Matcher *matcher) {
    Pairing *functions = &matcher->functions;
    pair_in_order(functions, name_file_and_object, matcher);
    pair_unique(functions, name_and_file, matcher);
    pair_unique(functions, name_and_object, matcher);
    pair_unique(functions, name, matcher);
    pair_files_by_functions(matcher);
    pair_in_order(functions, name_and_file, matcher);
    pair_in_order(functions, whole_shape, matcher);
    pair_unique(functions, entry_shape, matcher);
    pair_in_order(functions, any_name, matcher);
    pair_unique(functions, bare_name_and_file, matcher);
}

static void list_matches(Comparison *comparison, const Pairing *functions) {
    for (Side side = BEFORE; side < SIDES; side++)
        comparison->match_of[side] = allocate_ids(functions->count[side]);
    for (Id after = 0; after < functions->count[AFTER]; after++)
        array_push(&comparison->matches,
                   (FunctionMatch){{functions->partner[AFTER][after], after}});
    for (Id before = 0; before < functions->count[BEFORE]; before++)
        if (functions->partner[BEFORE][before] == NONE)
            array_push(&comparison->matches, (FunctionMatch){{before, NONE}});
    for (Id match = 0; match < comparison->matches.count; match++) {
        for (Side side = BEFORE; side < SIDES; side++) {
            Id function = comparison->matches.at[match].function[side];
            if (function != NONE) comparison->match_of[side][function] = match;
        }
    }
}

Comparison comparison_new(const Report *before, const Report *after) {
    const Profile *old = before->profile, *new = after->profile;
    Comparison comparison = {.side = {before, after},
                             .total = {before->selection->total, after->selection->total}};
    Matcher matcher = {.side = comparison.side,
                       .files = pairing_new(old->files.count, new->files.count),
                       .functions = pairing_new(old->functions.count, new->functions.count)};
    for (Side side = BEFORE; side < SIDES; side++) find_shapes(&matcher, side);
    pair_files(&matcher);
    pair_functions(&matcher);
    list_matches(&comparison, &matcher.functions);

    comparison.file_after = matcher.files.partner[BEFORE];
    free(matcher.files.partner[AFTER]);
    pairing_free(&matcher.functions);
    for (Side side = BEFORE; side < SIDES; side++) {
        free(matcher.whole_shape[side]);
        free(matcher.entry_shape[side]);
    }
    return comparison;
}

void comparison_free(Comparison *comparison) {
    free(comparison->file_after);
    array_free(&comparison->matches);
    free(comparison->match_of[BEFORE]);
    free(comparison->match_of[AFTER]);
}

const char *match_short_name(const Comparison *comparison, Id match) {
    Side side = match_side(comparison, match);
    return short_name(comparison->side[side]->names, comparison->matches.at[match].function[side]);
}

/* All that runs has a cost in the main event. In another, such as allocations, it may have none. */
static bool is_absent(const Comparison *comparison, Id match, Side side, Cost inclusive) {
    const Selection *selection = comparison->side[side]->selection;
    return !inclusive && (selection->event == main_event(selection->profile) ||
                          comparison->matches.at[match].function[side] == NONE);
}

const char *match_presence(const Comparison *comparison, Id match, const Cost inclusive[SIDES]) {
    if (is_absent(comparison, match, BEFORE, inclusive[BEFORE])) return " (new)";
    return is_absent(comparison, match, AFTER, inclusive[AFTER]) ? " (gone)" : "";
}

char *base_sentence(const Comparison *comparison) {
    const char *command = profile_command(comparison->side[AFTER]->profile);
    const char *base_command = profile_command(comparison->side[BEFORE]->profile);
    const Strings *base = &comparison->side[AFTER]->options->diff;
    bool other_command = base_command[0] && strcmp(command, base_command) != 0;
    return format_string("Before is %s%s%s%s", base->at[0], base->count > 1 ? " and more" : "",
                         other_command ? ", a run of " : "", other_command ? base_command : "");
}
