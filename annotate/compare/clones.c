/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/clones.h"

#include "analyse/abridge.h"
#include "compare/pairing.h"

void merge_clones(Profile *profile) {
    Map first_by_key = {0};
    Id *merged = allocate_ids(profile->functions.count);
    for (Id id = 0; id < profile->functions.count; id++) {
        Function *function = &profile->functions.at[id];
        merged[id] = id;
        if (function->kind != FUNCTION_CODE) continue;
        size_t length = name_length_without_clone(function->name);
        if (function->name[length])
            function->name = arena_copy(&profile->arena, function->name, length);
        Id file = profile->lines.at[function->line].file;
        Key key = key_with(key_of_text(function->name), key_pair(function->object, file));
        merged[id] = map_intern(&first_by_key, key, id);
        if (merged[id] == id) continue;
        function->kind = FUNCTION_STUB;
        function->hidden = true;
    }
    array_each(code, &profile->codes) code->function = merged[code->function];
    array_each(frame, &profile->frames) frame->function = merged[frame->function];
    free(merged);
    map_free(&first_by_key);
}
