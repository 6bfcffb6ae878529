/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/simulation.h"

#include "base/text.h"
#include "core/text.h"
#include "core/valgrind.h"
#include "sim/machine.h"

static const char *const level_names[LEVELS] = {"I1", "D1", "LL"};

static Geometry geometry_from(const char *argument, const char *text) {
    uint32_t numbers[3];
    for (unsigned i = 0; i < COUNT_OF(numbers); i++) {
        HChar *end;
        Long number = VG_(strtoll10)(text, &end);
        if (number < 1 || number > INT32_MAX || end - text > 10 || *end != (i < 2 ? ',' : 0))
            VG_(fmsg_bad_option)
        (argument, "Give size,ways,line size in bytes, such as 32768,8,64.\n");
        numbers[i] = (uint32_t)number;
        text = end + 1;
    }
    Geometry geometry = {numbers[0], numbers[1], numbers[2]};
    if (geometry_fault(geometry)) VG_(fmsg_bad_option)(argument, "%s.\n", geometry_fault(geometry));
    return geometry;
}

bool simulation_parse_geometry(const char *argument) {
    static const struct {
        const char *start;
        Level level;
    } names[] = {
        {"--I1=", LEVEL_I1}, {"--D1=", LEVEL_D1}, {"--LL=", LEVEL_LL}, {"--L2=", LEVEL_LL}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!text_starts(argument, names[i].start)) continue;
        simulation.geometries[names[i].level] =
            geometry_from(argument, argument + text_length(names[i].start));
        return true;
    }
    return false;
}

const char *const *simulation_descriptions(void) {
    static const char *lines[LEVELS + 1];
    for (Level level = 0; simulation.has_caches && level < LEVELS && !lines[level]; level++) {
        Geometry it = simulation.caches[level].geometry;
        lines[level] = format_text(it.ways == 1 ? "%s cache: %u B, %u B, direct-mapped"
                                                : "%s cache: %u B, %u B, %u-way associative",
                                   level_names[level], it.size, it.line_size, it.ways);
    }
    return lines;
}

const char *simulation_geometry(void) {
    static char text[LEVELS * 2 * LONGEST_NUMBER];
    char *end = text;
    for (Level level = 0; level < LEVELS; level++) {
        Geometry it = simulation.caches[level].geometry;
        end +=
            VG_(sprintf)(end, " --%s=%u,%u,%u", level_names[level], it.size, it.ways, it.line_size);
    }
    return text + 1;
}

/* A figure that is the sum of two, such as reads and writes. */
typedef struct Pair {
    uint64_t first, second;
} Pair;

typedef struct Widths {
    int sum, first, second;
} Widths;

static int width_of(uint64_t number) {
    char digits[2 * LONGEST_NUMBER];
    return (int)VG_(sprintf)(digits, "%'llu", (ULong)number);
}

typedef struct Percent {
    char text[2 * LONGEST_NUMBER];
} Percent;

/* With one decimal or two, and padded, as the core's %*s would cut it. The tool has no floating
 * point. */
static Percent percent(uint64_t part, uint64_t whole, int decimals, int width) {
    ULong unit = decimals == 1 ? 10 : 100;
    for (; whole >> 40; whole /= 2) part /= 2;
    ULong scaled = whole ? (part * 100 * unit + whole / 2) / whole : 0;
    Percent result;
    VG_(sprintf)
    (result.text, "%*llu.%0*llu", width > decimals ? width - decimals - 1 : 0, scaled / unit,
     decimals, scaled % unit);
    return result;
}

static void say_pair(const char *label, Widths widths, Pair pair, const char *first,
                     const char *second) {
    VG_(umsg)
    ("%-14s %'*llu  (%'*llu %s + %'*llu %s)\n", label, widths.sum, (ULong)pair.first + pair.second,
     widths.first, (ULong)pair.first, first, widths.second, (ULong)pair.second, second);
}

/* `blanks` is as wide as the first word in the rows above. */
static void say_rates(const char *label, Widths widths, Pair misses, Pair all, const char *blanks) {
    VG_(umsg)
    ("%-14s %s%% (%s%% %s + %s%%%s)\n", label,
     percent(misses.first + misses.second, all.first + all.second, 1, widths.sum).text,
     percent(misses.first, all.first, 1, widths.first).text, blanks + 1,
     percent(misses.second, all.second, 1, widths.second).text, blanks + (text_length(blanks) > 2));
}

static void say_caches(const uint64_t *of, Widths widths) {
    Pair data = {of[EVENT_READS], of[EVENT_WRITES]},
         first = {of[EVENT_READ_MISSES], of[EVENT_WRITE_MISSES]},
         last = {of[EVENT_LAST_READ_MISSES], of[EVENT_LAST_WRITE_MISSES]};
    uint64_t fetches = of[EVENT_INSTRUCTIONS];
    VG_(umsg)("I1  misses:    %'*llu\n", widths.sum, (ULong)of[EVENT_FETCH_MISSES]);
    VG_(umsg)("LLi misses:    %'*llu\n", widths.sum, (ULong)of[EVENT_LAST_FETCH_MISSES]);
    VG_(umsg)
    ("I1  miss rate: %s%%\n", percent(of[EVENT_FETCH_MISSES], fetches, 2, widths.sum).text);
    VG_(umsg)
    ("LLi miss rate: %s%%\n", percent(of[EVENT_LAST_FETCH_MISSES], fetches, 2, widths.sum).text);
    VG_(umsg)("\n");
    say_pair("D   refs:", widths, data, "rd", "wr");
    say_pair("D1  misses:", widths, first, "rd", "wr");
    say_pair("LLd misses:", widths, last, "rd", "wr");
    say_rates("D1  miss rate:", widths, first, data, "  ");
    say_rates("LLd miss rate:", widths, last, data, "  ");
    VG_(umsg)("\n");
    data.first += fetches;
    first.first += of[EVENT_FETCH_MISSES];
    last.first += of[EVENT_LAST_FETCH_MISSES];
    say_pair("LL refs:", widths, first, "rd", "wr");
    say_pair("LL misses:", widths, last, "rd", "wr");
    say_rates("LL miss rate:", widths, last, data, "  ");
}

static void say_branches(const uint64_t *of, Widths widths) {
    Pair all = {of[EVENT_CONDITIONALS], of[EVENT_COMPUTED]},
         misses = {of[EVENT_CONDITIONAL_MISSES], of[EVENT_COMPUTED_MISSES]};
    VG_(umsg)("\n");
    say_pair("Branches:", widths, all, "cond", "ind");
    say_pair("Mispredicts:", widths, misses, "cond", "ind");
    say_rates("Mispred rate:", widths, misses, all, "    ");
}

/* Callgrind leaves out the zeroes at the end of its figures. */
static void say_collected(const Cost *total, Dialect dialect) {
    EventId last = 0;
    VG_(umsg)("Events    :");
    for (EventId event = 0; event < EVENT_COUNT; event++) {
        if (!dialect_has_event(dialect, event)) continue;
        VG_(umsg)(" %s", events[event].column);
        if (total->of[event]) last = event;
    }
    VG_(umsg)("\nCollected :");
    for (EventId event = 0; event <= last; event++)
        if (dialect_has_event(dialect, event)) VG_(umsg)(" %llu", (ULong)total->of[event]);
    VG_(umsg)("\n\n");
}

static int wider(uint64_t one, uint64_t other) {
    return width_of(one > other ? one : other);
}

void say_callgrind_totals(const Cost *total, Dialect dialect) {
    const uint64_t *of = total->of;
    Widths widths = {width_of(of[EVENT_INSTRUCTIONS]),
                     wider(of[EVENT_READS], of[EVENT_CONDITIONALS]),
                     wider(of[EVENT_WRITES], of[EVENT_COMPUTED])};
    say_collected(total, dialect);
    VG_(umsg)("I   refs:      %'*llu\n", widths.sum, (ULong)of[EVENT_INSTRUCTIONS]);
    if (simulation.has_caches) say_caches(of, widths);
    if (simulation.has_branches) say_branches(of, widths);
}
