/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The machine code of a function, wherever it is inlined. The subject's line stands out. */
#include "views/browse/rows.h"

#include <inttypes.h>

enum { MOST_LISTINGS = 6 };

/* Each run of objdump takes a while, so the listings last as long as the page is shown. */
static bool disassemble_subject(Browser *browser) {
    const Report *report = this_report(browser);
    if (browser->listings.count) return true;
    bool *chosen = allocate(report->profile->functions.count, sizeof *chosen);
    chosen[this_visit(browser)->subject.function] = true;
    bool ran = disassemble(report->selection, chosen, MOST_LISTINGS,
                           &report->options->debug_directories, &browser->listings, report->error);
    if (!ran) listings_free(&browser->listings);
    free(chosen);
    return ran;
}

static bool is_of_subject_line(Browser *browser, const MachineLine *instruction) {
    const Frame *frames = this_report(browser)->profile->frames.at;
    for (Id id = instruction->frame; id != NONE; id = frames[id].inlined_into)
        if (frames[id].line == this_visit(browser)->subject.line) return true;
    return false;
}

static void add_machine_row(Browser *browser, const MachineRow *row) {
    const Report *report = this_report(browser);
    const Frame *frame = row->frame == NONE ? NULL : &report->profile->frames.at[row->frame];
    const MachineLine *line = row->instruction;
    if (row->kind == MACHINE_GAP) {
        add_note(browser, ROW_NOTE, "…");
    } else if (row->kind == MACHINE_SKIPPED) {
        add_note(browser, ROW_NOTE, "… %s", counted(row->skipped, "other instruction").text);
    } else if (row->kind == MACHINE_SOURCE && frame) {
        add_note(browser, ROW_SOURCE, "%s  %s", short_line(report->names, frame->line),
                 source_line(report->sources, frame->line));
    } else {
        Spot spot = {frame ? frame->function : this_visit(browser)->subject.function,
                     frame && frame->line != UNKNOWN_LINE ? frame->line : NONE};
        add_row(browser, ROW_ITEM, (Id)browser->machine.count, spot,
                .figures = {line->self, line->self, line->called});
        array_push(&browser->machine, *row);
    }
}

static void add_listing(Browser *browser, const Listing *listing) {
    const Report *report = this_report(browser);
    Id function = report->profile->codes.at[listing->code].function;
    add_note(browser, ROW_HEADING, "In %s, %s", short_name(report->names, function),
             base_name(function_object_path(report->profile, function)));
    if (listing->problem) add_paragraph(browser, "No machine code: %s.", listing->problem);
    MachineRows rows =
        machine_rows(report, listing, function == this_visit(browser)->subject.function);
    array_each(row, &rows) add_machine_row(browser, row);
    array_free(&rows);
}

static void fill(Browser *browser, bool everything) {
    static const Field fields[] = {
        {SHOW_HEAT, {"self", .right = true}},
        {SHOW_COST, {.right = true, .spare = 1}},
        {SHOW_HEAT, {"calls", .right = true}},
        {SHOW_PLACE, {"address", .right = true}},
        {SHOW_TEXT, {"instruction", .least = 34}},
        {SHOW_NAME, {"inlined from", .cut = CUT_SCOPES, .least = 14, .spare = 2}}};
    (void)everything;
    const Report *report = this_report(browser);
    Id function = this_visit(browser)->subject.function;
    browser->machine.count = 0;
    if (function == NONE || !disassemble_subject(browser)) {
        add_paragraph(browser, "No machine code: %s.",
                      function == NONE ? "the selection is in no function" : report->error->text);
        return;
    }
    browser->fields = FIELDS(fields);
    browser->title = arena_format(&browser->texts, "%s%s", short_name(report->names, function),
                                  this_scope(browser)->comparison ? ", in the new run" : "");
    Cost rest = 0;
    for (size_t i = 0; i < browser->listings.count; i++) {
        if (i < MOST_LISTINGS)
            add_listing(browser, &browser->listings.at[i]);
        else
            rest += browser->listings.at[i].self;
    }
    if (browser->listings.count > MOST_LISTINGS)
        add_paragraph(browser, "Left out: its code in %s, %s in all. --disasm --top=0 shows it.",
                      counted(browser->listings.count - MOST_LISTINGS, "more function").text,
                      report_share(report, rest).text);
}

static Words words(Browser *browser, const Row *row) {
    const Report *report = this_report(browser);
    const MachineRow *machine = &browser->machine.at[row->index];
    char *text = instruction_text(report, machine->instruction);
    Words words = {
        .place = arena_format(&browser->scratch, "%" PRIx64, machine->instruction->address),
        .place_style = STYLE_FAINT,
        .text = arena_format(&browser->scratch, "%s", text),
        .text_style = machine->frame == NONE                              ? STYLE_FAINT
                      : is_of_subject_line(browser, machine->instruction) ? STYLE_STRONG
                                                                          : STYLE_PLAIN,
        .name =
            machine->inlined_from == NONE ? NULL : brief_name(report->names, machine->inlined_from),
        .name_style = STYLE_FAINT};
    free(text);
    return words;
}

/* The costliest instruction of the subject's line, or else of all. */
static const Row *find(Browser *browser, Spot spot) {
    (void)spot;
    const Row *best = NULL;
    bool best_of_line = false;
    array_each(row, &browser->rows) {
        if (row->kind != ROW_ITEM) continue;
        bool of_line = is_of_subject_line(browser, browser->machine.at[row->index].instruction);
        bool costlier =
            !best || row->figures[0] + row->figures[2] > best->figures[0] + best->figures[2];
        if (of_line < best_of_line || (of_line == best_of_line && !costlier)) continue;
        best = row;
        best_of_line = of_line;
    }
    return best;
}

/* The row that a direct jump leads to, or NULL. */
static const Row *jump_target(Browser *browser, const Row *jump) {
    const char *text = browser->machine.at[jump->index].instruction->text;
    uint64_t address = *text == 'j' ? strtoull(text + strcspn(text, " "), NULL, 16) : 0;
    array_each(row, &browser->rows) {
        if (row->kind == ROW_ITEM && address &&
            browser->machine.at[row->index].instruction->address == address)
            return row;
    }
    return NULL;
}

static const char *enter(Browser *browser, const Row *row, bool dry) {
    const Row *target = jump_target(browser, row);
    if (!target && row->spot.line == NONE) return NULL;
    if (dry) return target ? "follow jump" : "source";
    if (target) {
        go_within(browser, target);
        return NULL;
    }
    Visit visit = visit_to(browser, &source_page);
    visit.subject = row->spot;
    go_to(browser, visit);
    return NULL;
}

/* A narrow screen has room for neither of these in the table. */
static const char *describe(Browser *browser, const Row *row) {
    Words said = words(browser, row);
    if (!said.name) return said.text;
    return arena_format(&browser->scratch, "inlined from %s: %s", said.name, said.text);
}

const Page machine_page = {"machine",    .fill = fill,         .words = words,       .enter = enter,
                           .find = find, .describe = describe, .hints = "] next hot"};
