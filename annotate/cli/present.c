/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/present.h"

#include "analyse/target.h"
#include "compare/sides.h"
#include "compare/verdict.h"
#include "os/browser.h"
#include "report/load.h"
#include "report/warnings.h"
#include "util/output.h"
#include "util/path.h"
#include "views/diff/benchmarks.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void refuse_to_overwrite(const char *output, const Strings *profiles) {
    array_each(path, profiles) if (same_file(output, *path) || strcmp(output, *path) == 0)
        fail("-o %s would overwrite the profile; choose another name", output);
}

void check_destination(const Options *options, const Strings *profiles) {
    struct stat status;
    if (!options->report.output || strcmp(options->report.output, "-") == 0) return;
    refuse_to_overwrite(options->report.output, profiles);
    refuse_to_overwrite(options->report.output, &options->report.diff);
    if (stat(options->report.output, &status) == 0 && S_ISFIFO(status.st_mode))
        return; /* closing would end it */
    Output trial = output_open(options->report.output);
    output_discard(&trial);
}

/* It must not start with the profile's name, or KCachegrind would load it too. */
static char *default_path(const Profile *profile, const View *view) {
    const char *extension = *view->extensions ? view->extensions : ".txt";
    return format_string("flamegrind-%" PRIu64 "%.*s", profile->parts.at[0].pid,
                         (int)strcspn(extension, " "), extension);
}

const Profile *load_or_fail(const Strings *paths, const Options *options) {
    Error error;
    const Profile *profile = load_profiles(paths, &options->report, &error);
    if (!profile) fail("%s", error.text);
    return profile;
}

static void warn_of(const Sentences *sentences) {
    array_each(sentence, sentences) warning("%s", *sentence);
}

Report *report_or_fail(const Profile *profile, const Options *options, FILE *out) {
    static Error error;
    Report *report = report_new(profile, &options->report, out, &error);
    if (!report) fail("%s", error.text);
    warn_of(&report->selection->unmatched);
    return report;
}

/* Unless the user named it twice, this means that the new run left no profile of its own. */
static void refuse_self_comparison(const Report *report) {
    array_each(base, &report->options->diff) {
        array_each(input, &report->profile->inputs) {
            if (same_file(*base, input->path))
                fail("%s would be compared with itself; record the new run in another file, and "
                     "name that",
                     *base);
        }
    }
}

/* A log must show the reason even if the report goes elsewhere. Frees the sentence. */
static void log_verdict(const Options *options, char *sentence) {
    const ReportOptions *report = &options->report;
    if (report->output || report->markdown || report->json || !(options->view->flags & VIEW_TEXT))
        warning("%s", sentence);
    free(sentence);
}

/* Frees the benchmarks. */
static int judge_benchmarks(Benchmarks benchmarks, const Options *options) {
    Verdict verdict = benchmarks_verdict(&benchmarks);
    if (verdict != VERDICT_PASSED) log_verdict(options, benchmarks_sentence(&benchmarks));
    benchmarks_free(&benchmarks);
    return (int)verdict;
}

static int judge(const Comparison *comparison, const Options *options) {
    if (options->view->compare == compare_regions)
        return judge_benchmarks(benchmarks_of_regions(comparison), options);
    Verdict verdict = gate_verdict(comparison);
    if (verdict != VERDICT_PASSED) log_verdict(options, gate_sentence(comparison));
    return (int)verdict;
}

static void refuse_focus_on_lines(const Report *report) {
    uint32_t first, last;
    array_each(typed, &report->options->filters.focus) {
        if (place_files(report->selection, *typed, &first, &last))
            fail("--focus=%s does not go with --diff, since lines move between builds; name a "
                 "function",
                 *typed);
    }
}

/* The functions that were named are sought in each side, since they may be new, gone or clones. */
static int print_comparison(const Profile *profile, const Options *options, FILE *out) {
    Options unfocused = *options;
    unfocused.report.filters.focus = unfocused.report.filters.hide = (Strings){0};
    Report *report = report_or_fail(profile, &unfocused, out);
    report->options = &options->report;
    refuse_focus_on_lines(report);
    if (options->report.implied_profiles || options->out_file) refuse_self_comparison(report);
    const Profile *base = load_or_fail(&options->report.diff, options);
    Sides *sides = sides_new(base, report);
    if (!sides) fail("%s", report->error->text);
    if (!report->selection->unmatched.count) warn_of(&sides->reports[BEFORE]->selection->unmatched);
    options->view->compare(&sides->comparison);
    int status = judge(&sides->comparison, options);
    sides_free(sides);
    profile_free(base);
    report_free(report);
    return status;
}

static int print_view(const Profile *profile, const Options *options, FILE *out) {
    if (options->view->flags & VIEW_BINARY && isatty(fileno(out)))
        fail("--%s writes binary data; name a file with -o", options->view->name);
    if (options->report.diff.count) return print_comparison(profile, options, out);
    Report *report = report_or_fail(profile, options, out);
    if (!options->view->print(report)) fail("%s", report->error->text);
    if (options->view->flags & VIEW_BARE) {
        Sentences warnings = report_warnings(report, WARN_OF_ALL);
        warn_of(&warnings);
        sentences_free(&warnings);
    }
    report_free(report);
    return 0;
}

int present(const Profile *profile, const Options *options, FILE *text_out) {
    bool needs_file = options->open || (text_out != stdout && !(options->view->flags & VIEW_TEXT));
    if (!options->report.output && !needs_file && text_out != stdout)
        return print_view(profile, options, text_out);
    char *chosen =
        !options->report.output && needs_file ? default_path(profile, options->view) : NULL;
    const char *path = chosen ? chosen : options->report.output;
    Output output = output_open(path);
    bool tell = chosen || (text_out != stdout && !options->quiet && output.file != stdout);
    int status = print_view(profile, options, output.file);
    output_close(&output);
    if (tell) warning("wrote %s", path);
    if (options->open && !open_picture(path) && !status) status = EXIT_BAD_INPUT;
    free(chosen);
    return status;
}

static bool is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool compares_directories(const Options *options) {
    return options->report.diff.count && is_directory(options->report.diff.at[0]);
}

static void check_directories(const char *directory, const Options *options) {
    const char *base = options->report.diff.at[0];
    ComparisonView *view = options->view->compare;
    if (options->report.diff.count > 1 || !directory || !is_directory(directory))
        fail("%s is a directory, so name one other to compare it with: --diff=%s NEW_DIRECTORY",
             base, base);
    char *old = realpath(base, NULL), *new = realpath(directory, NULL);
    if (old && new &&strcmp(old, new) == 0)
        fail("%s would be compared with itself; record the new runs in another directory", base);
    free_each(old, new);
    if ((view != compare_summary && view != compare_regions && view != compare_json) ||
        options->open)
        fail(
            "directories give one table, as text, --markdown or --json; for --%s, name one profile "
            "of each",
            options->open ? "open" : options->view->name);
}

int present_directories(const char *directory, const Strings *recorded, const Options *options,
                        FILE *text_out) {
    check_directories(directory, options);
    Options chosen = *options;
    chosen.report.json |= options->view->compare == compare_json;
    const char *directories[SIDES] = {options->report.diff.at[0], directory};
    Error error;
    Report model = report_blank(&chosen.report, text_out, &error);
    Benchmarks benchmarks;
    if (!benchmarks_of_directories(&model, directories, recorded,
                                   options->view->compare == compare_regions, &benchmarks))
        fail("%s", error.text);
    Output output = output_open(options->report.output);
    model = report_blank(&chosen.report, options->report.output ? output.file : text_out, &error);
    char *title = format_string("%s → %s", directories[BEFORE], directory);
    print_benchmarks(&model, &benchmarks, title);
    free(title);
    output_close(&output);
    return judge_benchmarks(benchmarks, &chosen);
}
