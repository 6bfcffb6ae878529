/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/clones.h"

#include "analyse/abridge.h"
#include "compare/pairing.h"

/* Gives each function's number among those that are kept. */
static Id *merge_functions(const Profile *profile, Profile *merged) {
    Map first_by_key = {0};
    Id *numbers = allocate_ids(profile->functions.count);
    for (Id id = 0; id < profile->functions.count; id++) {
        Function function = profile->functions.at[id];
        numbers[id] = merged->functions.count;
        if (function.kind == FUNCTION_CODE) {
            size_t length = name_length_without_clone(function.name);
            if (function.name[length])
                function.name = arena_copy(&merged->arena, function.name, length);
            Id file = profile->lines.at[function.line].file;
            Key key = key_with(key_of_text(function.name), key_pair(function.object, file));
            numbers[id] = map_intern(&first_by_key, key, numbers[id]);
        }
        if (numbers[id] == merged->functions.count) array_push(&merged->functions, function);
    }
    map_free(&first_by_key);
    return numbers;
}

#define forget(array) ((array)->at = NULL, (array)->count = (array)->capacity = 0)

Profile with_clones_merged(const Profile *profile) {
    Profile merged = *profile;
    merged.arena = (Arena){0};
    forget(&merged.functions);
    forget(&merged.codes);
    forget(&merged.frames);
    Id *numbers = merge_functions(profile, &merged);
    array_each(code, &profile->codes) {
        array_push(&merged.codes, *code);
        array_last(&merged.codes).function = numbers[code->function];
    }
    array_each(frame, &profile->frames) {
        array_push(&merged.frames, *frame);
        array_last(&merged.frames).function = numbers[frame->function];
    }
    free(numbers);
    return merged;
}

void merged_profile_free(Profile *merged) {
    free_each(merged->functions.at, merged->codes.at, merged->frames.at);
    arena_free(&merged->arena);
}
