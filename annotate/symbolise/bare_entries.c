/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/bare_entries.h"

#include "model/build.h"
#include "util/text.h"

static int by_place(const void *a, const void *b, void *unused) {
    (void)unused;
    const Line *left = a, *right = b;
    return ORDER(key_pair(left->file, left->number), key_pair(right->file, right->number));
}

LineExtent extent_of(Lines *lines) {
    LineExtent extent = {0};
    array_sort(lines, by_place, NULL);
    for (size_t first = 0, end = 0, most = 0; first < lines->count; first = end) {
        const Line *at = lines->at;
        while (end < lines->count && at[end].file == at[first].file) end++;
        if (end - first <= most) continue;
        most = end - first;
        extent = (LineExtent){at[first].file, at[first].number, at[end - 1].number,
                              at[first + most / 2].number};
    }
    return extent;
}

/* The type for which the compiler wrote a function that has this line, or NULL. Rust's derived code
 * has the lines of the attribute and the fields; C++'s implicit members have that of the class. */
static const Item *generated_for(const Outline *outline, uint32_t line, const char *name) {
    const Item *type = outline_find(outline, line, ITEM_TYPE, NULL);
    const Item *function = outline_find(outline, line, ITEM_FUNCTION, NULL);
    if (!type || (function && function > type)) return NULL;
    if (outline->is_rust) return type;
    const char *own = name + (*name == '~');
    return outline_find(outline, line, ITEM_TYPE, own) ||
                   (starts_with(own, "operator") && !starts_with(own, "operator()"))
               ? type
               : NULL;
}

/* `operator=(A const&)` in `n::A::operator=(A const&)`. */
static const char *member_name(const char *name) {
    const char *at = strchrnul(name, '(');
    while (at > name && at[-1] != ':') at--;
    return at;
}

Id bare_called_function(BareEntries *entries, const char *name, Id start) {
    Profile *profile = entries->profile;
    Function function = {.name = name, .object = entries->object, .line = start};
    Line line = profile->lines.at[start];
    const Outline *outline = outline_of(entries->outlines, line.file);
    const Item *item = outline_find(outline, line.number, ITEM_FUNCTION, NULL);
    bool is_item =
        item && find_word(name, item_last_name(item)) && !strchr(name, '{') && !strstr(name, "$_");
    if (is_item) function.line = add_line(profile, line.file, item->first_line);
    function.generated = !is_item && generated_for(outline, line.number, member_name(name));
    Id id = add_function(profile, function);
    if (is_item) map_intern(&entries->called, function.line, id);
    return id;
}

/* NONE where the source does not show it. */
static Id function_in_source(BareEntries *entries, const char *name, LineExtent extent) {
    Profile *profile = entries->profile;
    const Outline *outline = outline_of(entries->outlines, extent.file);
    const Item *item = outline_find(outline, extent.typical, ITEM_FUNCTION, name);
    Function function = {.object = entries->object, .bare = true};
    function.line = add_line(profile, extent.file, item ? item->first_line : extent.low);
    const char *inner = NULL;
    if (item) {
        Id called = map_find(&entries->called, function.line);
        if (called != NONE && !strchr(name, '<') &&
            find_word(profile->functions.at[called].name, name) &&
            (outline->is_rust || !strchr(profile->functions.at[called].name, '<')))
            return called;
    } else if ((item = generated_for(outline, extent.typical, name))) {
        function.generated = true;
        function.line = add_line(profile, extent.file, item->first_line);
        inner = name;
    } else if (*name == '{' || starts_with(name, "operator()")) {
        item = outline_find(outline, extent.typical, ITEM_FUNCTION, NULL);
        inner = *name == '{' ? "{{closure}}" : "{lambda}::operator()";
    }
    if (!item) return NONE;
    char *prefix = outline_prefix(outline, item);
    char *whole = inner ? format_string("%s%s::%s", prefix, item_last_name(item), inner)
                        : format_string("%s%s", prefix, name);
    function.name = whole;
    Id id = add_function(profile, function);
    free_each(prefix, whole);
    return id;
}

/* Entries of different units are one function where their lines overlap. */
static Id function_by_lines(BareEntries *entries, const char *name, LineExtent extent,
                            const void *unit) {
    Profile *profile = entries->profile;
    uint64_t key = key_pair(string_intern(&profile->strings, name, strlen(name)), extent.file);
    Id first = map_find(&entries->first_namesake, key);
    for (Id id = first; id != NONE; id = entries->namesakes.at[id].next) {
        const Namesake *other = &entries->namesakes.at[id];
        if (other->unit != unit && other->extent.low <= extent.high &&
            extent.low <= other->extent.high)
            return other->function;
    }
    Id function =
        add_function(profile, (Function){.name = name,
                                         .object = entries->object,
                                         .line = add_line(profile, extent.file, extent.low),
                                         .bare = true});
    map_put(&entries->first_namesake, key, entries->namesakes.count);
    array_push(&entries->namesakes, (Namesake){extent, unit, function, first});
    return function;
}

Id bare_inlined_function(BareEntries *entries, const char *name, LineExtent extent,
                         const void *unit) {
    Id function = function_in_source(entries, name, extent);
    return function != NONE ? function : function_by_lines(entries, name, extent, unit);
}

void bare_entries_free(BareEntries *entries) {
    map_free_each(&entries->called, &entries->first_namesake);
    array_free(&entries->namesakes);
}
