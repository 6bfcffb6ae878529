/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/disassembly.h"
#include "analyse/match.h"
#include "views/text/parts.h"
#include "views/view.h"

#include <inttypes.h>

enum { USUAL_LISTINGS = 3, LONGEST_IDLE_RUN = 3 };

/* The source of an instruction is its innermost line of your code, where it has one. */
static Id source_frame(const Selection *selection, Id frame) {
    for (Id outer = frame; outer != NONE; outer = selection->profile->frames.at[outer].inlined_into)
        if (frame_is_mine(selection, outer)) return outer;
    return frame;
}

/* objdump names the function at every jump, and with all its template arguments. */
static char *tidy_instruction(const Report *report, const char *text) {
    const char *label = strchr(text, '<');
    if (!label || report->options->full_names) return copy_string(text);
    char *name = format_string("%.*s", (int)strlen(label + 1) - ends_with(label, ">"), label + 1),
         *result;
    char *offset = strrchr(name, '+');
    if (offset && starts_with(offset, "+0x") && *text == 'j') {
        result = format_string("%.*s", (int)(label - text - 1), text);
    } else {
        char *bare = bare_name(name);
        result = format_string("%.*s<%s>", (int)(label - text), text, bare);
        free(bare);
    }
    free(name);
    return result;
}

static void add_instruction(Table *table, const Report *report, const MachineLine *line) {
    const Profile *profile = report->profile;
    char *text = tidy_instruction(report, line->text);
    bool inlined =
        line->frame != NONE && source_frame(report->selection, line->frame) != line->frame;
    table_cell(table, heat(report, line->self), "%s",
               line->self ? report_share(report, line->self).text : "");
    table_cell(table, STYLE_PLAIN, "%s", line->self ? report_cost(report, line->self).text : "");
    table_cell(table, heat(report, line->called), "%s",
               line->called ? report_share(report, line->called).text : "");
    table_cell(table, STYLE_FAINT, "%" PRIx64, line->address);
    table_cell(table, line->frame == NONE ? STYLE_FAINT : STYLE_PLAIN, "%s", text);
    table_cell(table, STYLE_FAINT, "%s",
               inlined ? brief_name(report->names, profile->frames.at[line->frame].function) : "");
    free(text);
}

static size_t idle_run(const Listing *listing, size_t from, Cost least) {
    size_t end = from;
    while (end < listing->lines.count &&
           (listing->lines.at[end].frame == NONE ||
            listing->lines.at[end].self + listing->lines.at[end].called < least))
        end++;
    return end - from;
}

/* Returns the self cost of the instructions shown. */
static Cost print_listing(const Report *report, const Listing *listing, const bool *chosen) {
    const Profile *profile = report->profile;
    const Column columns[] = {{"self", .right = true},
                              {report->selection->event->measures == MEASURES_INSTRUCTIONS
                                   ? "count"
                                   : report->selection->event->title,
                               .right = true},
                              {"calls", .right = true},
                              {"address", .right = true},
                              {"instruction", .least = 36},
                              {"inlined from", .cut = CUT_SCOPES, .least = 14, .spare = 1}};
    Id function = profile->codes.at[listing->code].function, last_line = UNKNOWN_LINE;
    /* Around an inlined function, what has no count may have run for its host. */
    size_t longest_idle_run = chosen[function] ? LONGEST_IDLE_RUN : 0;
    Cost shown = 0;
    print_row(report, STYLE_STRONG, "In %s, %s", short_name(report->names, function),
              base_name(function_object_path(profile, function)));
    if (listing->problem)
        print_wrapped(report, STYLE_PLAIN, "No machine code: %s.", listing->problem);
    Table *table = table_new(report, columns, COUNT_OF(columns));
    for (size_t i = 0; i < listing->lines.count; i++) {
        const MachineLine *line = &listing->lines.at[i];
        size_t idle = idle_run(listing, i, report_least(report, 0));
        if (line->after_gap) table_note(table, 4, STYLE_FAINT, "…");
        if (idle > longest_idle_run) {
            if (i && (idle > 1 || !strstr(line->text, "nop")))
                table_note(table, 4, STYLE_FAINT, "… %s", counted(idle, "other instruction").text);
            i += idle - 1;
            continue;
        }
        Id source = line->frame == NONE
                        ? last_line
                        : profile->frames.at[source_frame(report->selection, line->frame)].line;
        if (source != last_line && profile->lines.at[source].number)
            table_note(table, 0, STYLE_PLACE, "%s  %s",
                       short_line(report->names, last_line = source),
                       source_line(report->sources, source));
        add_instruction(table, report, line);
        shown += line->self;
    }
    table_print(table);
    return shown;
}

static bool print_listings(const Report *report, const Listings *listings, const bool *chosen,
                           size_t top) {
    size_t readable = 0;
    Cost shown = 0, all = 0;
    array_each(listing, listings) readable += listing->lines.count > 0;
    if (listings->count && !readable)
        return refuse(report->error, "--disasm: no machine code for %s: %s",
                      report->options->view_argument, listings->at[0].problem);
    print_opening(report);
    for (size_t i = 0; i < listings->count; i++) {
        all += listings->at[i].self;
        if (i >= top) continue;
        shown += print_listing(report, &listings->at[i], chosen);
        fputc('\n', report->out);
    }
    print_wrapped(report, STYLE_FAINT, "Shown: %s, of the %s that %s runs itself or inlines%s.",
                  report_share(report, shown).text, report_share(report, all).text,
                  report->options->view_argument,
                  listings->count > top ? "; --top=0 shows every copy" : "");
    return true;
}

bool view_disasm(const Report *report) {
    const ReportOptions *options = report->options;
    bool *chosen = allocate(report->profile->functions.count, sizeof *chosen);
    size_t top = report_top(report, USUAL_LISTINGS);
    Listings listings = {0};
    bool printed = require_functions(report->selection, "--disasm", options->view_argument, chosen,
                                     report->error) &&
                   disassemble(report->selection, chosen, top, &options->debug_directories,
                               &listings, report->error) &&
                   print_listings(report, &listings, chosen, top);
    listings_free(&listings);
    free(chosen);
    return printed;
}
