// SPDX-License-Identifier: GPL-2.0-or-later
// `top`: the difference between successive snapshots. The run's own costs are left alone.
#include "control/channel.h"
#include "control/keys.h"
#include "control/request.h"
#include "report/load.h"
#include "views/text/hotspots.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    const Profile *profile;
    Report *report;
    Hotspots lines, functions;
    uint64_t at_us;
} Reading;

static char *directory, *snapshot_path;

static void remove_snapshot(void) {
    unlink(snapshot_path);
    rmdir(directory);
}

static bool choose_snapshot_path(Error *error) {
    const char *base = getenv("TMPDIR");
    directory = format_string("%s/flamegrind-top-XXXXXX", base && *base == '/' ? base : "/tmp");
    if (!mkdtemp(directory))
        return refuse(error, "cannot make %s: %s; set TMPDIR to a writable directory", directory,
                      strerror(errno));
    snapshot_path = format_string("%s/snapshot", directory);
    atexit(remove_snapshot);
    return true;
}

static bool take_reading(Reading *reading, const Run *run, const ReportOptions *options,
                         Error *error) {
    char *command = format_string("snapshot %s", snapshot_path);
    Answer answer;
    bool answered = ask_for(run, command, &answer, error);
    free(command);
    if (!answered) return false;
    answer_free(&answer);

    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    reading->at_us = (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
    const char *path = snapshot_path;
    reading->profile = load_profiles(&(Strings){&path, 1, 1}, options, error);
    unlink(path);
    if (!reading->profile) return false;
    reading->report = report_new(reading->profile, options, stdout, error);
    if (!reading->report) {
        profile_free(reading->profile);
        return false;
    }
    reading->lines = line_hotspots(reading->report);
    reading->functions = function_hotspots(reading->report);
    return true;
}

static void reading_free(Reading *reading) {
    hotspots_free(&reading->lines);
    hotspots_free(&reading->functions);
    report_free(reading->report);
    profile_free(reading->profile);
}

// Costs only rise, and the time that they cover grows, unless someone dumped or zeroed them.
static bool was_zeroed(Reading *before, Reading *now) {
    const Part *first = before->profile->parts.at, *second = now->profile->parts.at;
    if (first && second && (second->number != first->number || second->wall_us < first->wall_us))
        return true;
    array_each(old, &before->functions.rows) {
        const Hotspot *later = hotspot_find(&now->functions, old->key);
        if (!later || later->cost < old->cost) return true;
    }
    return false;
}

static int by_falling_cost(const void *left, const void *right, void *unused) {
    (void)unused;
    const Hotspot *a = left, *b = right;
    return a->cost != b->cost ? ORDER(b->cost, a->cost) : strcmp(a->key, b->key);
}

static void print_growth(const Report *report, const char *title, Hotspots *before,
                         const Hotspots *now, Cost total, size_t room) {
    ARRAY(Hotspot) grown = {0};
    array_each(row, &now->rows) {
        const Hotspot *old = before ? hotspot_find(before, row->key) : NULL;
        if (old && old->cost >= row->cost) continue;
        array_push(&grown, *row);
        array_last(&grown).cost -= old ? old->cost : 0;
    }
    array_sort(&grown, by_falling_cost, NULL);
    if (!grown.count) return;

    const Column columns[] = {{title, .right = true}, {"", .spare = 1}, HOTSPOT_COLUMNS};
    Table *table = table_new(report, columns, COUNT_OF(columns));
    Cost rest = total;
    for (size_t i = 0; i < grown.count && i < room && grown.at[i].cost >= total / 1000; i++) {
        double share = percent_of(grown.at[i].cost, total);
        Style style = share >= 20 ? STYLE_HOT : share >= 5 ? STYLE_WARM : STYLE_PLAIN;
        table_cell(table, style, "%s", percentage(grown.at[i].cost, total).text);
        table_bar(table, style, share / 100);
        hotspot_cells(table, &grown.at[i]);
        rest -= grown.at[i].cost < rest ? grown.at[i].cost : rest;
    }
    fputc('\n', report->out);
    table_print(table);
    if (rest) print_row(report, STYLE_FAINT, "%7s  elsewhere", percentage(rest, total).text);
    array_free(&grown);
}

static void print_screen(const Run *run, Reading *before, Reading *now, bool terminal) {
    enum { FIXED_ROWS = 9, USUAL_ROOM = 10 };
    struct winsize window = {0};
    if (terminal) ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    size_t room = window.ws_row > FIXED_ROWS + 1 ? (window.ws_row - FIXED_ROWS) / 2 : USUAL_ROOM;

    const Report *report = now->report;
    bool zeroed = was_zeroed(before, now);
    Cost total = now->report->selection->total - (zeroed ? 0 : before->report->selection->total);
    if (terminal) fputs("\033[H\033[J", stdout);
    print_row(report, STYLE_STRONG, "%d  %s", run->pid, run->command);
    char *when = zeroed
                     ? copy_string("since the costs were dumped or zeroed")
                     : format_string("in the last %s", duration(now->at_us - before->at_us).text);
    print_row(report, STYLE_PLAIN, "%s instructions %s%s", grouped(total).text, when,
              terminal ? "; q quits" : "");
    free(when);
    if (!total)
        print_wrapped(report, STYLE_FAINT,
                      "It is blocked, or not counting; `stack` and `status` tell which.");
    print_growth(report, "own", zeroed ? NULL : &before->lines, &now->lines, total, room);
    print_growth(report, "self", zeroed ? NULL : &before->functions, &now->functions, total, room);
    if (!terminal) putchar('\n');
    fflush(stdout);
}

bool control_top(const Request *request, Error *error) {
    const Run *run = &request->run;
    const ReportOptions *options = &request->options.report;
    const char *term = getenv("TERM");
    bool terminal = isatty(STDOUT_FILENO) && term && strcmp(term, "dumb") != 0;
    keys_begin(terminal);

    Reading before, now;
    if (!choose_snapshot_path(error) || !take_reading(&before, run, options, error)) return false;
    array_each(sentence, &before.report->selection->unmatched) warning("%s", *sentence);
    if (terminal) print_row(before.report, STYLE_FAINT, "Watching %d, %s", run->pid, run->command);
    bool read = true;
    for (long shown = 0; !request->count || shown < request->count; shown++) {
        if (!keys_wait(request->interval)) break;
        read = take_reading(&now, run, options, error);
        if (!read) break;
        print_screen(run, &before, &now, terminal);
        reading_free(&before);
        before = now;
    }
    reading_free(&before);
    if (read || !run_has_ended(run)) return read;
    warning("process %d has ended", run->pid);
    return true;
}
