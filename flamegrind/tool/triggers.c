/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/triggers.h"

#include "base/text.h"
#include "core/text.h"
#include "tool/dump.h"
#include "track/shadow.h"

enum { NEAR_NAMES = 5, LONGEST_COMPARED = 200 };

typedef struct Trigger {
    const char *option, *pattern;
    unsigned bit;
} Trigger;

static LIST(Trigger) triggers;
static LIST(const char *) skipped_objects;

/* The name may be given whole, without its parameters, or mangled. */
static bool matches(const char *pattern, const Function *function) {
    if (function->is_stub) return false;
    const char *symbol = function_symbol(function);
    if (VG_(string_match)(pattern, symbol)) return true;
    char *name = VG_(strdup)("flamegrind", host_demangle(symbol));
    bool is_match = VG_(string_match)(pattern, name);
    for (size_t end = text_length(name); end-- > 0 && !is_match;) {
        if (name[end] != '(' && !text_starts(name + end, "::h")) continue;
        if (name[end] != '(' && text_length(name + end) != sizeof "::h0123456789abcdef" - 1)
            continue;
        name[end] = '\0';
        is_match = VG_(string_match)(pattern, name);
    }
    VG_(free)(name);
    return is_match;
}

static void mark_function(Function *function) {
    for (size_t i = 0; i < triggers.count; i++)
        if (matches(triggers.items[i].pattern, function))
            function->triggers |= triggers.items[i].bit;
    for (size_t i = 0; i < skipped_objects.count; i++)
        if (text_equal(skipped_objects.items[i], function->object->path))
            function->triggers |= IS_SKIPPED;
}

static void dump_for(Thread *thread, const char *option, const Function *function) {
    char *reason = format_text("%s=%s", option, host_demangle(function_symbol(function)));
    dump_stretch(thread, reason);
    VG_(free)(reason);
}

/* Only a function's outermost activation counts. */
static void watch(Thread *thread, const Context *before) {
    const Context *now = thread->registers.context;
    for (const Context *left = before; left->parent; left = left->parent) {
        const Function *function = left->function;
        if (function && (function->triggers & DUMPS_AFTER) && !context_holds(now, function) &&
            !context_holds(left->parent, function))
            dump_for(thread, "--dump-after", function);
    }
    const Function *entered = now->function;
    if (!(entered->triggers & NEEDS_WATCHING) || context_holds(before, entered)) return;
    if (entered->triggers & DUMPS_BEFORE)
        dump_for(thread, "--dump-before", entered);
    else if (entered->triggers & ZEROES_BEFORE)
        dump_zero(thread);
}

void triggers_add(const char *option, const char *pattern, unsigned trigger) {
    *LIST_ADD(triggers) = (Trigger){option, pattern, trigger};
    function_observer = mark_function;
    if (trigger & NEEDS_WATCHING) shadow_watcher = watch;
}

void triggers_skip_object(const char *path) {
    *LIST_ADD(skipped_objects) = path;
    function_observer = mark_function;
}

/* The fewest edits that make the pattern a part of the name, and then how much is left over. */
static uint64_t distance(const char *pattern, const char *name) {
    unsigned edits[LONGEST_COMPARED + 1], length = 0;
    char letters[LONGEST_COMPARED];
    for (; *pattern && length < LONGEST_COMPARED; pattern++)
        if (*pattern != '*') letters[length++] = VG_(tolower)(*pattern);
    for (unsigned i = 0; i <= length; i++) edits[i] = i;
    unsigned best = length;
    for (const char *at = name; *at; at++) {
        unsigned diagonal = 0;
        for (unsigned i = 1; i <= length; i++) {
            unsigned replaced = diagonal + (letters[i - 1] != VG_(tolower)(*at));
            unsigned skipped = VG_MIN(edits[i], edits[i - 1]) + 1;
            diagonal = edits[i];
            edits[i] = VG_MIN(replaced, skipped);
        }
        best = VG_MIN(best, edits[length]);
    }
    return 2 * best > length ? UINT64_MAX : (uint64_t)best << 32 | text_length(name);
}

typedef struct Candidate {
    uint64_t distance;
    const Function *function;
} Candidate;

static void list_near_names(const char *pattern) {
    LIST(Candidate) candidates = {0};
    for (size_t i = 0; i < all_functions.count; i++) {
        const Function *function = all_functions.items[i];
        if (!function->symbol || !function->slots.count) continue;
        Candidate candidate = {distance(pattern, host_demangle(function->symbol)), function};
        if (candidate.distance != UINT64_MAX) *LIST_ADD(candidates) = candidate;
    }
    LIST_SORT(candidates);
    VG_(umsg)
    ("It may have been inlined. %s\n",
     candidates.count ? "The nearest names that ran are:" : "No name that ran is near it.");
    for (size_t i = 0; i < candidates.count && i < NEAR_NAMES; i++)
        VG_(umsg)("    %s\n", printable(host_demangle(candidates.items[i].function->symbol)));
    LIST_RELEASE(candidates);
}

static bool has_matched(const Trigger *trigger) {
    for (size_t i = 0; i < all_functions.count; i++) {
        const Function *function = all_functions.items[i];
        if ((function->triggers & trigger->bit) && function->slots.count &&
            matches(trigger->pattern, function))
            return true;
    }
    return false;
}

void triggers_report_unmatched(NoteList *notes) {
    for (size_t i = 0; i < triggers.count; i++) {
        const Trigger *trigger = &triggers.items[i];
        if (has_matched(trigger)) continue;
        VG_(umsg)
        ("Warning: %s=%s matched no function that ran.\n", trigger->option, trigger->pattern);
        list_near_names(trigger->pattern);
        *LIST_ADD(*notes) = (Note){"unmatched-pattern", trigger->pattern};
    }
}
