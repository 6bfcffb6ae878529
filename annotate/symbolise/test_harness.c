/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/test_harness.h"

#include "util/text.h"

static bool is_main_of_crate(const char *name) {
    const char *scope = strstr(name, "::");
    return scope && strcmp(scope, "::main") == 0;
}

/* A test may call the crate's own `main`, which has the same name and so is the same function. */
static bool has_only_first_line(const Profile *profile, Id function) {
    array_each(frame, &profile->frames) {
        if (frame->function == function && profile->lines.at[frame->line].number > 1) return false;
    }
    return true;
}

void mark_test_harness_mains(Profile *profile) {
    bool *has_harness = allocate(profile->objects.count, sizeof *has_harness);
    array_each(function, &profile->functions) {
        if (function->object != NONE && starts_with(function->name, "test::test_main_static"))
            has_harness[function->object] = true;
    }
    for (Id id = 0; id < profile->functions.count; id++) {
        Function *function = &profile->functions.at[id];
        if (function->object != NONE && has_harness[function->object] &&
            is_main_of_crate(function->name) && has_only_first_line(profile, id))
            function->generated = true;
    }
    free(has_harness);
}
