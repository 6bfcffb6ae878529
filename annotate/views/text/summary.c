/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/causes.h"
#include "analyse/caveats.h"
#include "analyse/functions.h"
#include "analyse/hot_path.h"
#include "analyse/lines.h"
#include "analyse/repeats.h"
#include "analyse/totals.h"
#include "report/warnings.h"
#include "views/text/parts.h"
#include "views/view.h"

#include "report/loop_rows.h"
#include <sys/param.h>

enum {
    SCREEN_ROWS = 39, /* and one that names the profile */
    ADVICE_ROWS = 7,
    MOST_LINES = 8,
    MOST_LOOPS = 3,
    MOST_STEPS = 6,
    MOST_PROGRAMS = 3,
    LINES_FRAME_ROWS = 4, /* an empty row, the title, the other lines and the runtime */
    NEXT_ROWS = 7,
};

/* Shares in percent. */
static const double LEAST_LINE = 0.5, LEAST_LOOP = 2;

static void print_title(const Report *report, const char *title, const char *remark) {
    fputc('\n', report->out);
    int used = print_styled(report, STYLE_STRONG, title, row_width(report), CUT_END);
    if (used + text_width(remark) <= report->width)
        print_styled(report, STYLE_FAINT, remark, report->width, CUT_END);
    fputc('\n', report->out);
}

static int print_advice(const Report *report) {
    Sentences advice = report_warnings(report, WARN_OF_RUN);
    int rows = 0;
    size_t shown = 0;
    for (; shown < advice.count; shown++) {
        int about = text_width(advice.at[shown]) / (report->width - 12) + 1;
        if (shown && rows + about > ADVICE_ROWS) break;
        rows += print_wrapped(report, STYLE_WARM, "! %.600s", advice.at[shown]);
    }
    if (shown < advice.count)
        rows += print_wrapped(report, STYLE_WARM, "! --lines gives %s.",
                              counted(advice.count - shown, "more warning").text);
    sentences_free(&advice);
    return rows;
}

static void add_share_and_bar(Table *table, const Report *report, Cost cost) {
    table_share(table, cost);
    table_bar(table, heat(report, cost), percent_of(cost, report->selection->total) / 100);
}

/* NULL unless the summary is of cycles. */
static Causes *causes_for(const Report *report, Breakdown by) {
    if (!event_is_called(report->selection->event, "cycles")) return NULL;
    return causes_new(report->profile, &report->options->filters, by);
}

/* Returns the rows that it took. */
static int add_cause(Table *table, const Causes *causes, Id line_or_function) {
    if (!causes) return 0;
    char *why = causes_in_words(causes, line_or_function);
    table_note(table, 2, why ? STYLE_WARM : STYLE_FAINT, "└ %s",
               why ? why : "no stalls to speak of: it runs many instructions");
    free(why);
    return 1;
}

static void add_remainder(Table *table, const Report *report, Cost cost, const char *what) {
    table_note(table, 0, STYLE_FAINT, "%5s  %s", report_share(report, cost).text, what);
}

/* The costliest programs with none of your code. The rest stay in start-up and runtime. */
static Totals programs_to_name(const Report *report) {
    Totals programs = other_programs(report->selection);
    size_t count = 0;
    while (count < MIN(programs.rows.count, MOST_PROGRAMS) &&
           programs.rows.at[count].self >= report_least(report, LEAST_LINE))
        count++;
    programs.rows.count = count;
    return programs;
}

static void print_lines(const Report *report, const LineCosts *lines, int rows) {
    static const Column columns[] = {{.right = true},
                                     {.spare = 1},
                                     {.cut = CUT_SCOPES, .least = 18},
                                     {.cut = CUT_SCOPES, .least = 10},
                                     {.least = 28}};
    Ids hot = {0};
    Totals programs = programs_to_name(report);
    rows -= (int)programs.rows.count;
    Cost least = report_least(report, LEAST_LINE), rest = report->selection->total - lines->runtime;
    size_t top = report_top(report, MOST_LINES), shown = 0;
    bool fits_screen = report->options->top < 0;
    array_each(row, &lines->rows) if (hot.count < (fits_screen ? MOST_LINES : top) &&
                                      (row->own >= least || !hot.count))
        array_push(&hot, row->line);
    Destinations destinations = find_destinations(report->selection, &hot);
    RepeatingLines repeating = repeating_lines(report->selection);
    Causes *causes = causes_for(report, OWN_BY_LINE);
    print_title(report, "Your hottest lines", "  (each with the library code that it runs)");
    Table *table = table_new(report, columns, COUNT_OF(columns));
    for (; shown < hot.count && (rows >= 2 + (causes != NULL) || !fits_screen || !shown); shown++) {
        const LineCost *row = &lines->rows.at[shown];
        add_share_and_bar(table, report, row->own);
        table_cell(table, STYLE_PLACE, "%s", short_line(report->names, row->line));
        table_cell(table, STYLE_STRONG, "%s", brief_name(report->names, row->function));
        table_cell(table, STYLE_PLAIN, "%s", line_text(report, row->line));
        rows -= add_cause(table, causes, row->line);
        char *where = destinations_text(report, &destinations, row, report->width - 22);
        Cost repeats = repeats_of(&repeating, row->line);
        if (repeats)
            table_note(table, 2, STYLE_WARM, "└ %s in repeats of a rep instruction",
                       report_share(report, repeats).text);
        if (where) table_note(table, 2, STYLE_FAINT, "└ %s", where);
        rows -= 1 + (where != NULL) + (repeats > 0);
        rest -= row->own;
        free(where);
    }
    if (shown < lines->rows.count)
        add_remainder(table, report, rest, counted(lines->rows.count - shown, "more line").text);
    Cost unseen = selected_unseen(report->selection);
    Cost runtime = lines->runtime - unseen;
    array_each(program, &programs.rows) {
        table_note(table, 0, STYLE_FAINT, "%5s  %s, another program",
                   report_share(report, program->self).text, program->name);
        runtime -= program->self;
    }
    totals_free(&programs);
    add_remainder(table, report, runtime, "start-up and runtime");
    if (unseen) add_remainder(table, report, unseen, "[unseen]");
    table_print(table);
    array_free(&destinations);
    array_free(&repeating);
    array_free(&hot);
    causes_free(causes);
}

/* Returns the hottest. */
static Id print_functions(const Report *report, int rows) {
    static const Column columns[] = {
        {.right = true}, {0}, {.cut = CUT_SCOPES, .least = 30}, {.cut = CUT_SCOPES, .least = 16}};
    FunctionCosts functions = function_self_costs(report->selection);
    Causes *causes = causes_for(report, SELF_BY_FUNCTION);
    if (causes) rows /= 2;
    Cost least = report_least(report, LEAST_LINE), rest = report->selection->total;
    size_t top = report->options->top < 0 ? (size_t)MAX(1, MIN(rows, 12)) : report_top(report, 0),
           shown = 0, count = 0;
    print_title(report, "Hottest functions", "  (no cost is in code of yours with known lines)");
    Table *table = table_new(report, columns, COUNT_OF(columns));
    array_each(row, &functions) {
        count += row->self > 0;
        if (!row->self || shown >= top || (shown && row->self < least)) continue;
        add_share_and_bar(table, report, row->self);
        table_cell(table, STYLE_PLAIN, "%s", short_name(report->names, row->function));
        table_cell(table, STYLE_PLACE, "%s", function_place(report, row->function));
        add_cause(table, causes, row->function);
        rest -= row->self;
        shown++;
    }
    if (shown < count)
        add_remainder(table, report, rest, counted(count - shown, "more function").text);
    table_print(table);
    Id hottest = functions.at[0].function;
    array_free(&functions);
    causes_free(causes);
    return hottest;
}

static void print_loops(const Report *report, const Loops *loops) {
    static const Column columns[] = {{.right = true},
                                     {.cut = CUT_SCOPES, .least = 18},
                                     {.cut = CUT_SCOPES, .least = 12, .spare = 1},
                                     {.least = 52}};
    if (!loops->count) return;
    print_title(report, "Hottest loops", "  (with all that they call)");
    Table *table = table_new(report, columns, COUNT_OF(columns));
    array_each(loop, loops) {
        char *place = loop_place(report, loop);
        LoopRow row = loop_row(report, loop);
        char entries[80] = "", each[80] = "";
        if (loop->entries > 1)
            snprintf(entries, sizeof entries, ", %s entries",
                     abbreviated((double)loop->entries).text);
        if (row.each > 0)
            snprintf(each, sizeof each, " of %s %s", abbreviated(row.each).text,
                     report->selection->event->noun);
        table_share(table, loop->inclusive);
        table_cell(table, STYLE_PLACE, "%s", place);
        table_cell(table, function_style(report, loop->function), "%s",
                   brief_name(report->names, loop->function));
        table_cell(table, STYLE_PLAIN, "%s iteration%s%s%s",
                   abbreviated((double)loop->iterations).text, loop->iterations == 1 ? "" : "s",
                   each, entries);
        free(place);
    }
    table_print(table);
}

static void print_path(const Report *report, const HotPath *path) {
    static const Column columns[] = {{.right = true},
                                     {.cut = CUT_SCOPES, .least = 34},
                                     {.cut = CUT_SCOPES, .least = 18},
                                     {.right = true, .spare = 1}};
    if (!path->count) return;
    print_title(report, "Hottest call path", "");
    Table *table = table_new(report, columns, COUNT_OF(columns));
    array_each(step, path) {
        int depth = (int)(step - path->at);
        const char *line = depth ? known_line(report, step->call_line) : "";
        table_share(table, step->inclusive);
        char *indent = nesting_indent(depth, step->skipped ? "└ … " : "└ ");
        table_indented_cell(table, indent, function_style(report, step->function),
                            plain_name(report->names, step->function));
        free(indent);
        table_cell(table, STYLE_PLACE, "%s", line);
        table_cell(table, STYLE_FAINT, "%s",
                   step->calls > 1 ? counted(step->calls, "call").text : "");
    }
    table_print(table);
}

/* A word to paste into a shell, or the placeholder where it is too long. The caller frees it. */
static char *shell_word(const char *text, int room, const char *placeholder) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:=,@%";
    if (text_width(text) + 2 > room || strchr(text, '\'')) return copy_string(placeholder);
    return text[strspn(text, plain)] ? format_string("'%s'", text) : copy_string(text);
}

/* The start of a command that reads the same profile and event. The caller frees it. */
static char *same_command(const Report *report) {
    const ReportOptions *options = report->options;
    const char *event = options->filters.event, *path = report->profile->name;
    char *file = path ? shell_word(path, report->width - 60, "PROFILE") : copy_string("PROFILE...");
    char *command = format_string(
        "flamegrind_annotate%s%s%s%s", options->implied_profiles ? "" : " ",
        options->implied_profiles ? "" : file, event ? " --event=" : "", event ? event : "");
    free(file);
    return command;
}

static void add_command(Table *table, const char *command, const char *option, const char *value,
                        const char *purpose) {
    table_cell(table, STYLE_PLAIN, "%s %s%s", command, option, value);
    table_cell(table, STYLE_FAINT, "%s", purpose);
}

/* Arguments are recorded without their quotes, so they are left for the user to add. */
static void suggest_cycles(Table *table, const Report *report, const char *same) {
    static const char purpose[] = "estimated time, and why a line is slow";
    const Profile *profile = report->profile;
    if (profile->estimated || report->options->filters.event) return;
    if (find_event(profile, "cycles") != NONE) {
        add_command(table, same, "--event=cycles", "", purpose);
        return;
    }
    const char *command = profile_command(profile);
    int length = (int)strcspn(command, " ");
    char *first = format_string("%.*s", length, command),
         *program = length ? shell_word(first, 24, "PROGRAM") : copy_string("PROGRAM");
    add_command(table, "flamegrind --event=cycles", program, command[length] ? " ..." : "",
                purpose);
    free_each(first, program);
}

static void print_next(const Report *report, bool has_lines, Id function) {
    static const Column columns[] = {{.least = 200}, {.spare = 1}};
    char *command = same_command(report), *brief = copy_string(brief_name(report->names, function));
    if (strstr(brief, "::{")) *strstr(brief, "::{") = '\0'; /* a closure's function says more */
    char *name = shell_word(brief, report->width - text_width(command) - 12, "FN");
    print_title(report, "Next", "");
    Table *table = table_new(report, columns, COUNT_OF(columns));
    add_command(table, command, "--browse", "", "explore all of it here");
    if (has_lines)
        add_command(table, command, "--source", "", "the code around these lines");
    else
        add_command(table, command, "--tree", "", "the call tree");
    if (report->profile->regions.count)
        add_command(table, command, "--regions", "", "your regions");
    else
        add_command(table, command, "--callers=", name, "its callers and callees");
    add_command(table, command, "--html --open", "", "a flame graph as a web page");
    suggest_cycles(table, report, command);
    table_print(table);
    free(command);
    free(brief);
    free(name);
}

bool view_summary(const Report *report) {
    const Selection *selection = report->selection;
    int rows = SCREEN_ROWS - print_heading(report);
    rows -= print_advice(report);
    if (!selection->total) {
        print_wrapped(report, STYLE_PLAIN, "Nothing was %s.",
                      selection->profile->sampled ? "sampled" : "counted");
        return true;
    }
    LineCosts lines = line_costs(selection, LINES_OWN_ONLY);
    Loops loops = hottest_loops(selection, report_least(report, LEAST_LOOP), MOST_LOOPS);
    bool mostly_start_up = lines.rows.count && lines.runtime > selection->total / 2;
    if (mostly_start_up && loops.count && loops.at[0].own_line == NONE) loops.count = 0;
    HotPath path = find_hot_path(selection, rows < 32 ? MOST_STEPS - 2 : MOST_STEPS);
    rows -= selected_unseen(selection) > 0;
    rows -= LINES_FRAME_ROWS + NEXT_ROWS + (int)(loops.count + 2 + path.count + 2);
    Id hottest = lines.rows.count ? lines.rows.at[0].function : print_functions(report, rows);
    if (lines.rows.count) print_lines(report, &lines, rows);
    print_loops(report, &loops);
    print_path(report, &path);
    print_next(report, lines.rows.count, hottest);
    array_free(&lines.rows);
    array_free(&loops);
    array_free(&path);
    return true;
}
