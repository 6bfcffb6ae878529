// SPDX-License-Identifier: GPL-2.0-or-later
// --against: each line's share of sampled time beside its share of counted instructions.
#include "report/warnings.h"
#include "views/view.h"

#include "analyse/causes.h"
#include "report/load.h"
#include "views/text/hotspots.h"

#include <math.h>

// A line is slow when its instructions take this many times as long as the others, even allowing
// for two standard errors of sampling.
static const double SLOW_FACTOR = 3, STANDARD_ERRORS = 2;

typedef struct {
    const Hotspot *hotspot;
    Cost time, count;
    double time_share, count_share; // from 0 to 1
} Pair;

typedef ARRAY(Pair) Pairs;

typedef struct {
    const Report *counted, *sampled;
    double samples;
    Causes *causes; // NULL unless the counted profile has cycles
} Sides;

static int by_falling_time(const void *left, const void *right, void *unused) {
    (void)unused;
    const Pair *a = left, *b = right;
    if (a->time != b->time) return ORDER(b->time, a->time);
    return a->count != b->count ? ORDER(b->count, a->count)
                                : strcmp(a->hotspot->key, b->hotspot->key);
}

static Pairs pair_up(const Sides *sides, Hotspots *times, Hotspots *counts) {
    Pairs pairs = {0};
    array_each(time, &times->rows) {
        const Hotspot *count = hotspot_find(counts, time->key);
        array_push(&pairs, (Pair){count ? count : time, time->cost, count ? count->cost : 0, 0, 0});
    }
    array_each(count, &counts->rows) {
        if (!hotspot_find(times, count->key))
            array_push(&pairs, (Pair){count, .count = count->cost});
    }
    array_each(pair, &pairs) {
        pair->time_share = percent_of(pair->time, sides->sampled->selection->total) / 100;
        pair->count_share = percent_of(pair->count, sides->counted->selection->total) / 100;
    }
    array_sort(&pairs, by_falling_time, NULL);
    return pairs;
}

// The time of one instruction here, over that of one elsewhere.
static double slowness(double time_share, double count_share) {
    return time_share * (1 - count_share) / ((1 - time_share) * count_share);
}

// The lower end of Wilson's interval.
static double least_share(double share, double samples) {
    double z = STANDARD_ERRORS, pull = z * z / samples;
    return (share + pull / 2 - z * sqrt((share * (1 - share) + pull / 4) / samples)) / (1 + pull);
}

static bool is_slow(const Pair *pair, double samples) {
    double least = least_share(pair->time_share, samples);
    return pair->count && least - pair->count_share >= 0.01 &&
           slowness(least, pair->count_share) >= SLOW_FACTOR;
}

// The estimate's causes are part of it, so they cannot explain time beyond it.
static bool is_against_cycles(const Sides *sides) {
    return event_is_called(sides->counted->selection->event, "cycles");
}

static void add_slowness(Table *table, const Sides *sides, const Pair *pair) {
    if (is_against_cycles(sides)) {
        table_note(table, 3, STYLE_HOT, "slower than estimated");
        return;
    }
    char *why = sides->causes ? causes_in_words(sides->causes, pair->hotspot->id) : NULL;
    table_note(table, 3, STYLE_HOT, "slow for its count%s%s", sides->causes ? ": " : "",
               why             ? why
               : sides->causes ? "not by misses, branches or division"
                               : "");
    free(why);
}

static const char *conclusion(const Sides *sides, bool any_slow) {
    if (!any_slow) return "Nothing here is slow for its count, as far as these samples show.";
    if (is_against_cycles(sides))
        return "The estimate leaves out the kernel, as in page faults, other threads and chains of "
               "dependent instructions.";
    if (sides->causes)
        return "The causes are shares of estimated cycles. The estimate leaves out the kernel, "
               "other threads and chains of dependent instructions.";
    return "A slow line waits for memory, mispredicts branches, divides or works in the kernel. "
           "The cause may be the instruction just before it. To learn which, make the counted "
           "profile with --cycles=yes.";
}

static void add_row(Table *table, const Sides *sides, const Pair *pair) {
    bool slow = is_slow(pair, sides->samples);
    table_cell(table, heat(sides->sampled, pair->time), "%s",
               report_share(sides->sampled, pair->time).text);
    table_cell(table, STYLE_PLAIN, "%s", report_share(sides->counted, pair->count).text);
    double ratio = pair->count ? pair->time_share / pair->count_share : 0;
    if (pair->count)
        table_cell(table, slow ? STYLE_HOT : STYLE_PLAIN, "%.*fx", ratio < 10, ratio);
    else
        table_cell(table, STYLE_FAINT, "-");
    hotspot_cells(table, pair->hotspot);
    if (slow) add_slowness(table, sides, pair);
    if (pair->count) return;
    const Event *event = sides->counted->selection->event;
    if (event == main_event(sides->counted->profile))
        table_note(table, 3, STYLE_FAINT, "never ran in the counted profile");
    else
        table_note(table, 3, STYLE_FAINT, "no %s in the counted profile", event->noun);
}

// Returns whether any is slow.
static bool print_pairs(const Sides *sides, const Pairs *pairs, const char *the_rest) {
    const Event *event = sides->counted->selection->event;
    const Column columns[] = {
        {"time", .right = true},
        {event->measures == MEASURES_INSTRUCTIONS ? "instr." : event->title, .right = true},
        {"ratio", .right = true},
        HOTSPOT_COLUMNS};
    const Report *counted = sides->counted, *sampled = sides->sampled;
    Table *table = table_new(counted, columns, COUNT_OF(columns));
    Cost time = sampled->selection->total, count = counted->selection->total;
    size_t room = report_top(counted, 20);
    bool any_slow = false;
    array_each(pair, pairs) {
        bool matters = (pair->time && pair->time >= report_least(sampled, 1)) ||
                       (pair->count && pair->count >= report_least(counted, 1));
        if (!matters || !room) continue;
        add_row(table, sides, pair);
        any_slow |= is_slow(pair, sides->samples);
        time -= pair->time;
        count -= pair->count;
        room--;
    }
    table_cell(table, STYLE_FAINT, "%s", report_share(sampled, time).text);
    table_cell(table, STYLE_FAINT, "%s", report_share(counted, count).text);
    bool lines = pairs->count && *pairs->at[0].hotspot->place;
    const char *rest[] = {"", lines ? the_rest : "", lines ? "" : the_rest, ""};
    for (size_t i = 0; i < COUNT_OF(rest); i++) table_cell(table, STYLE_FAINT, "%s", rest[i]);
    table_print(table);
    return any_slow;
}

static void warn_of_rebuilds(const Sides *sides) {
    array_each(a, &sides->counted->profile->objects) {
        array_each(b, &sides->sampled->profile->objects) {
            if (strcmp(a->path, b->path) == 0 && *a->build_id && *b->build_id &&
                strcmp(a->build_id, b->build_id) != 0)
                print_wrapped(sides->counted, STYLE_WARM,
                              "%s was rebuilt between the two runs, so its lines may not match.",
                              a->path);
        }
    }
}

static void print_advice_of(const Report *report) {
    Sentences advice = report_warnings(report, WARN_OF_RUN);
    array_each(sentence, &advice) print_wrapped(report, STYLE_WARM, "! %s", *sentence);
    sentences_free(&advice);
}

static void print_sides(Sides *sides) {
    const Report *report = sides->counted;
    print_heading(report);
    print_advice_of(report);
    print_heading(sides->sampled);
    print_advice_of(sides->sampled);
    warn_of_rebuilds(sides);
    fputc('\n', report->out);

    Hotspots times = line_hotspots(sides->sampled), counts = line_hotspots(report);
    bool has_lines = times.rows.count && counts.rows.count;
    if (!has_lines) {
        print_wrapped(report, STYLE_FAINT,
                      "None of your lines is in both profiles, so these are functions' self costs. "
                      "Lines need a build with -g.");
        hotspots_free(&times);
        hotspots_free(&counts);
        times = function_hotspots(sides->sampled);
        counts = function_hotspots(report);
    }
    sides->causes = causes_new(report->profile, &report->options->filters,
                               has_lines ? OWN_BY_LINE : SELF_BY_FUNCTION);
    Pairs pairs = pair_up(sides, &times, &counts);
    bool any_slow = print_pairs(sides, &pairs, "all the rest");
    fputc('\n', report->out);
    print_wrapped(report, STYLE_FAINT, "%s", conclusion(sides, any_slow));
    causes_free(sides->causes);
    array_free(&pairs);
    hotspots_free(&times);
    hotspots_free(&counts);
}

static bool print_against(const Report *counted, const Report *sampled) {
    const char *path = counted->options->view_argument;
    const Event *cpu = sampled->selection->event;
    Cost total = sampled->selection->total;
    if (!sampled->profile->sampled)
        return refuse(counted->error,
                      "%s is not sampled; make one with `flamegrind --sample PROGRAM`", path);
    if (!total || !cpu->samples)
        return refuse(counted->error, "%s has no samples of CPU time; sample a longer run", path);
    print_sides(&(Sides){counted, sampled,
                         (double)cpu->samples * percent_of(total, cpu->total) / 100, NULL});
    return true;
}

bool view_against(const Report *report) {
    if (report->profile->sampled)
        return refuse(report->error,
                      "--against needs a counted profile after it: --against=SAMPLED COUNTED");
    if (report->selection->event->measures == MEASURES_TIME)
        return refuse(report->error,
                      "--against compares CPU time with instructions; leave out --event");

    ReportOptions options = *report->options;
    options.filters.event = NULL;
    const Profile *profile =
        load_profiles(&(Strings){&options.view_argument, 1, 1}, &options, report->error);
    if (!profile) return false;
    Report *sampled = report_like(report, profile, &options.filters);
    bool printed = sampled && print_against(report, sampled);
    report_free(sampled);
    profile_free(profile);
    return printed;
}
