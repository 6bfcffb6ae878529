/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/machine_rows.h"
#include "views/text/parts.h"
#include "views/view.h"

#include <inttypes.h>

enum { USUAL_LISTINGS = 3 };

static void add_instruction(Table *table, const Report *report, const MachineRow *row) {
    const MachineLine *line = row->instruction;
    char *text = instruction_text(report, line);
    table_cell(table, heat(report, line->self), "%s",
               line->self ? report_share(report, line->self).text : "");
    table_cell(table, STYLE_PLAIN, "%s", line->self ? report_cost(report, line->self).text : "");
    table_cell(table, heat(report, line->called), "%s",
               line->called ? report_share(report, line->called).text : "");
    table_cell(table, STYLE_FAINT, "%" PRIx64, line->address);
    table_cell(table, line->frame == NONE ? STYLE_FAINT : STYLE_PLAIN, "%s", text);
    table_cell(table, STYLE_FAINT, "%s",
               row->inlined_from == NONE ? "" : brief_name(report->names, row->inlined_from));
    free(text);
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
    Id function = profile->codes.at[listing->code].function;
    Cost shown = 0;
    print_row(report, STYLE_STRONG, "In %s, %s", short_name(report->names, function),
              base_name(function_object_path(profile, function)));
    if (listing->problem)
        print_wrapped(report, STYLE_PLAIN, "No machine code: %s.", listing->problem);
    Table *table = table_new(report, columns, COUNT_OF(columns));
    MachineRows rows = machine_rows(report, listing, chosen[function]);
    array_each(row, &rows) {
        if (row->kind == MACHINE_GAP) {
            table_note(table, 4, STYLE_FAINT, "…");
        } else if (row->kind == MACHINE_SKIPPED) {
            table_note(table, 4, STYLE_FAINT, "… %s",
                       counted(row->skipped, "other instruction").text);
        } else if (row->kind == MACHINE_SOURCE) {
            Id source = profile->frames.at[row->frame].line;
            table_note(table, 0, STYLE_PLACE, "%s  %s", short_line(report->names, source),
                       source_line(report->sources, source));
        } else {
            add_instruction(table, report, row);
            shown += row->instruction->self;
        }
    }
    array_free(&rows);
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
    Target target = target_new(report->profile);
    size_t top = report_top(report, USUAL_LISTINGS);
    Listings listings = {0};
    bool printed =
        target_add(&target, report->selection, "--disasm", options->view_argument, report->error) &&
        disassemble_target(report->selection, &target, top, &options->debug_directories, &listings,
                           report->error) &&
        print_listings(report, &listings, target.functions, top);
    listings_free(&listings);
    target_free(&target);
    return printed;
}
