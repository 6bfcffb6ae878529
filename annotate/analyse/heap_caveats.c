/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/heap_caveats.h"

#include "util/text.h"

#include <inttypes.h>
#include <string.h>

enum { NOTABLE_MAPPING = 4 << 20 };

/* The sums of the `heap` notes. */
typedef struct {
    uint64_t heaps, with_allocator, mapped;
} Coverage;

static bool is_same_dump(const Part *one, const Part *other) {
    return one->pid == other->pid && one->number == other->number &&
           strcmp(one->trigger, other->trigger) == 0;
}

static Coverage find_coverage(const Profile *profile) {
    Coverage coverage = {0};
    const Part *last = NULL;
    array_each(note, &profile->notes) {
        if (strcmp(note->kind, "heap") != 0) continue;
        const Part *part = &profile->parts.at[note->part];
        if (last && is_same_dump(last, part)) continue;
        char *rest;
        coverage.with_allocator += strtoull(note->text, &rest, 10);
        coverage.mapped += strtoull(rest, NULL, 10);
        coverage.heaps++;
        last = part;
    }
    return coverage;
}

static bool is_rust_entry(const char *name) {
    static const char *const entries[] = {"__rust_alloc", "__rust_alloc_zeroed", "__rust_realloc",
                                          "__rust_dealloc"};
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (ends_with(name, entries[i])) return true;
    return false;
}

/* The placement forms, which are always inlined, have other parameters. */
static bool is_cpp_entry(const char *name) {
    static const char *const entries[] = {
        "operator new(unsigned long)", "operator new[](unsigned long)",
        "operator delete(void*)",      "operator delete(void*, unsigned long)",
        "operator delete[](void*)",    "operator delete[](void*, unsigned long)"};
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (strcmp(name, entries[i]) == 0) return true;
    return false;
}

/* These crates only pass each request on to a function that is watched. */
static bool uses_known_crate(const Profile *profile) {
    array_each(function, &profile->functions) {
        if (strstr(function->name, "mimalloc::MiMalloc") ||
            strstr(function->name, "jemallocator::Jemalloc"))
            return true;
    }
    return false;
}

/* The tool watches calls, so it cannot see an allocator that the compiler has inlined. */
static void add_inlining(Sentences *caveats, const Profile *profile) {
    bool in_rust = false, in_cpp = false;
    array_each(frame, &profile->frames) {
        if (!frame->depth) continue;
        const char *name = profile->functions.at[frame->function].name;
        in_rust |= is_rust_entry(name);
        in_cpp |= is_cpp_entry(name);
    }
    if (in_cpp || (in_rust && !uses_known_crate(profile)))
        add_sentence(caveats,
                     "The program's own allocator was inlined, and there only its calls of malloc "
                     "and the like are seen. For exact figures, move it to a %s of its own and "
                     "build without LTO.",
                     in_cpp ? "file" : "crate");
}

void add_heap_caveats(Sentences *caveats, const Selection *selection) {
    const Event *event = selection->event;
    if (!event->option || strcmp(event->option, "--heap=yes") != 0) return;
    Coverage coverage = find_coverage(selection->profile);
    if (coverage.heaps && !coverage.with_allocator)
        add_sentence(caveats, "No allocator was recognised: the program allocates nothing, or has "
                              "one of its own, or is static and stripped of its symbols.");
    else if (coverage.mapped >= NOTABLE_MAPPING)
        add_sentence(caveats,
                     "The program also mapped %s for itself, outside any known allocator; what it "
                     "keeps there is not counted.",
                     byte_count(coverage.mapped).text);
    add_inlining(caveats, selection->profile);
    if (selection->shortened)
        add_sentence(caveats, "In a shortened stack, though, the heap's figures may stand at the "
                              "allocator instead of its caller.");
    if (coverage.heaps > 1 && event_is_called(event, "peak"))
        add_sentence(caveats,
                     "The peak is the sum of the peaks of %" PRIu64
                     " processes or dumps, which need not have come at once.",
                     coverage.heaps);
}
