/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/compare.h"

#include "analyse/match.h"
#include "cli/load.h"
#include "compare/clones.h"
#include "compare/verdict.h"
#include "util/path.h"
#include "views/diff/diff_views.h"
#include "views/pictures.h"

static ComparisonView *comparison_view(const View *view) {
    static const struct {
        ViewFunction *plain;
        ComparisonView *compared;
    } table[] = {
        {view_summary, compare_summary},     {view_lines, compare_lines},
        {view_functions, compare_functions}, {view_tree, compare_tree},
        {view_json, compare_json},           {view_svg, compare_svg},
        {view_html, compare_html},
    };
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].plain == view->print) return table[i].compared;
    fail("--%s cannot compare profiles; leave out --diff", view->name);
}

static const char *file_name(const Profile *profile) {
    return profile->inputs.at[0].path;
}

/* The gate never settles for whatever event comes first. */
static const char *compared_event(const Profile *after, const Options *options) {
    if (options->filters.event) return options->filters.event;
    if (options->fail_above >= 0 || find_event(after, "instructions") != NONE)
        return "instructions";
    return selected_event(after)->name;
}

static bool has_function(const Profile *profile, const char *typed) {
    bool *matches = allocate(profile->functions.count, sizeof(bool));
    size_t count = match_functions(profile, typed, matches);
    free(matches);
    return count > 0;
}

static void select_side(Profile *profile, const Options *options, const char *event) {
    bool gated = options->fail_above >= 0;
    if (gated && profile->sampled)
        fail("%s is sampled, and --fail-above needs exact counts: record it without --sample or "
             "--attach",
             file_name(profile));
    if (find_event(profile, event) == NONE)
        fail("%s has no event '%s' to compare (its first is '%s'); name one that both profiles "
             "have with --event",
             file_name(profile), event, profile->events.count ? profile->events.at[0].name : "");
    array_each(focus, &options->filters.focus) {
        if (!has_function(profile, *focus))
            fail("--focus=%s matches no function in %s; the nearest are: %s", *focus,
                 file_name(profile), nearest_names(profile, *focus));
    }

    Filters filters = options->filters;
    filters.event = event;
    /* A function to hide may be new. */
    filters.hide = (Strings){0};
    array_each(hidden, &options->filters.hide) {
        if (has_function(profile, *hidden)) array_push(&filters.hide, *hidden);
    }
    select_costs(profile, &filters);
    array_free(&filters.hide);
    if (gated && !profile->selected.total)
        fail("%s has no %s%s, so --fail-above has nothing to compare; check what was recorded",
             file_name(profile), event, profile->selected.filtered ? " within the filters" : "");
    merge_clones(profile);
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

/* Made anew, because merging clones changes names. */
static Report report_like(const Report *model, Profile *profile) {
    Report report = report_new(profile, model->options, model->out);
    report.width = model->width;
    report.color = model->color;
    return report;
}

static int judge(const Comparison *comparison, const Options *options) {
    if (!limit_passed(comparison)) return 0;
    /* A log must show the reason even if the report goes elsewhere. */
    if (options->output || options->markdown || !(options->view->flags & VIEW_TEXT)) {
        char *sentence = gate_sentence(comparison);
        warning("%s", sentence);
        free(sentence);
    }
    return EXIT_LIMIT_PASSED;
}

int compare_report(const Report *report) {
    const Options *options = report->options;
    ComparisonView *print = comparison_view(options->view);
    if (options->markdown && !(options->view->flags & VIEW_TEXT))
        fail("--markdown goes with the summary, --lines, --functions or --tree, not --%s",
             options->view->name);

    if (options->implied_profiles || options->out_file) refuse_self_comparison(report);

    Profile *base = load_unselected(&options->diff, options);
    const char *event = compared_event(report->profile, options);
    select_side(report->profile, options, event);
    select_side(base, options, event);

    Report before = report_like(report, base), after = report_like(report, report->profile);
    Comparison comparison = comparison_new(&before, &after);
    print(&comparison);
    int status = judge(&comparison, options);
    comparison_free(&comparison);
    report_free(&after);
    report_free(&before);
    profile_free(base);
    return status;
}
