/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/graphics/look.h"

#include "util/text.h"

static const Function *function_of(Shown shown) {
    return &shown.report->profile->functions.at[shown.function];
}

static bool is_mine(Shown shown) {
    return shown.report->selection->mine[shown.function];
}

Shown match_shown(const Comparison *comparison, Id match, bool inlined) {
    if (match == NONE) return (Shown){comparison->side[AFTER], NONE, false};
    Side side = match_side(comparison, match);
    return (Shown){comparison->side[side], comparison->matches.at[match].function[side], inlined};
}

const char *shown_name(Shown shown) {
    return shown.function == NONE ? "all" : short_name(shown.report->names, shown.function);
}

const char *shown_full_name(Shown shown) {
    return shown.function == NONE ? "all" : function_of(shown)->name;
}

static const char *place_of(Shown shown) {
    const Profile *profile = shown.report->profile;
    const Function *function = function_of(shown);
    if (profile->lines.at[function->line].file != UNKNOWN_FILE)
        return short_line(shown.report->names, function->line);
    return base_name(function_object_path(profile, shown.function));
}

char *shown_about(Shown shown) {
    if (shown.function == NONE) return copy_string("every stack");
    switch (function_of(shown)->kind) {
    case FUNCTION_THREAD:
        return copy_string("thread");
    case FUNCTION_REGION:
        return copy_string("region");
    case FUNCTION_GAP:
        return copy_string("frames are missing here");
    default:
        return format_string("%s, %s%s", is_mine(shown) ? "your code" : "library",
                             shown.inlined ? "inlined, " : "", place_of(shown));
    }
}

const char *shown_paint(Shown shown) {
    static const char *const shades[2][4] = {{"library0", "library1", "library2", "library3"},
                                             {"mine0", "mine1", "mine2", "mine3"}};
    if (shown.function == NONE) return "root";
    const Function *function = function_of(shown);
    if (function->kind == FUNCTION_THREAD) return "root";
    if (function->kind == FUNCTION_REGION) return "region";
    if (function->kind == FUNCTION_GAP) return "gap";
    if (shown.inlined) return is_mine(shown) ? "mine-inlined" : "library-inlined";
    uint64_t hash = hash_bytes(function->name, strlen(function->name));
    return shades[is_mine(shown)][hash % COUNT_OF(*shades)];
}

const char *change_paint(Cost before, Cost after) {
    static const char *const depths[2][3] = {{"less0", "less1", "less2"},
                                             {"more0", "more1", "more2"}};
    if (before == after) return "same";
    if (before == 0 || after == 0) return before ? "removed" : "added";
    bool grew = after > before;
    double change = grew ? percent_of(after - before, after) : percent_of(before - after, before);
    return change < 0.1 ? "same" : depths[grew][(change >= 5) + (change >= 25)];
}

char *captioned_command(const Report *report) {
    Sentences caveats = report_warnings(report, WARN_OF_ALL);
    char *title = copy_string(report_title(report));
    for (size_t i = 0; i < caveats.count; i++) {
        char *longer = format_string("%s%s %s", title, i ? "" : ":", caveats.at[i]);
        free(title);
        title = longer;
    }
    sentences_free(&caveats);
    return title;
}

char *fitted_text(const char *text, int columns) {
    char *fitted = NULL;
    size_t length = 0;
    FILE *memory = open_memstream(&fitted, &length);
    if (!memory) fail("out of memory");
    text_put_fitted(memory, text, columns, CUT_END);
    if (fclose(memory) != 0) fail("out of memory");
    return fitted;
}
