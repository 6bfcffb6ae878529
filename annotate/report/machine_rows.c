/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/machine_rows.h"

#include "util/text.h"

enum { LONGEST_IDLE_RUN = 3 };

/* The source of an instruction is its innermost line of your code, where it has one. */
static Id source_frame(const Selection *selection, Id frame) {
    for (Id outer = frame; outer != NONE; outer = selection->profile->frames.at[outer].inlined_into)
        if (frame_is_mine(selection, outer)) return outer;
    return frame;
}

static bool is_jump(const char *text) {
    static const char *const mnemonics[] = {"j", "b ", "b.", "cbz", "cbnz", "tbz", "tbnz"};
    for (size_t i = 0; i < COUNT_OF(mnemonics); i++)
        if (starts_with(text, mnemonics[i])) return true;
    return false;
}

/* objdump cannot know where a computed call goes, and Rust makes one for each call to another
 * crate. In a stripped binary it gives an offset from some other function. */
static bool hides_its_target(const char *text) {
    const char *label = strchr(text, '<');
    return strstr(text, " *") || starts_with(text, "blr") || starts_with(text, "br ") ||
           (label && strstr(label, "+0x"));
}

static char *with_callee(const Report *report, const char *text, Callee callee) {
    const char *remark = strpbrk(text, "#<");
    size_t length = remark ? (size_t)(remark - text) : strlen(text);
    while (text[length - 1] == ' ') length--;
    return format_string("%.*s → %s%s", (int)length, text,
                         brief_name(report->names, callee.function),
                         callee.several ? " and others" : "");
}

/* objdump names the function at every jump, and with all its template arguments. */
char *instruction_text(const Report *report, const MachineLine *instruction) {
    const char *text = instruction->text, *label = strchr(text, '<');
    if (instruction->callee.function != NONE && hides_its_target(text))
        return with_callee(report, text, instruction->callee);
    if (!label || report->options->full_names) return copy_string(text);
    char *name = format_string("%.*s", (int)strlen(label + 1) - ends_with(label, ">"), label + 1),
         *result;
    char *offset = strrchr(name, '+');
    if (offset && starts_with(offset, "+0x") && is_jump(text)) {
        result = format_string("%.*s", (int)(label - text - 1), text);
    } else {
        char *bare = bare_name(name);
        result = format_string("%.*s<%s>", (int)(label - text), text, bare);
        free(bare);
    }
    free(name);
    return result;
}

static size_t idle_run(const Listing *listing, size_t from, Cost least) {
    size_t end = from;
    while (end < listing->lines.count &&
           (listing->lines.at[end].frame == NONE ||
            listing->lines.at[end].self + listing->lines.at[end].called < least))
        end++;
    return end - from;
}

static MachineRow row_for(const Selection *selection, const MachineLine *line) {
    MachineRow row = {MACHINE_INSTRUCTION, line, NONE, NONE, 0};
    if (line->frame != NONE) row.frame = source_frame(selection, line->frame);
    if (row.frame != line->frame)
        row.inlined_from = selection->profile->frames.at[line->frame].function;
    return row;
}

MachineRows machine_rows(const Report *report, const Listing *listing, bool whole) {
    const Profile *profile = report->profile;
    /* Around an inlined function, what has no count may have run for its host. */
    size_t longest_idle_run = whole ? LONGEST_IDLE_RUN : 0;
    Cost least = report_least(report, 0);
    Id last_line = UNKNOWN_LINE;
    MachineRows rows = {0};
    for (size_t i = 0; i < listing->lines.count; i++) {
        const MachineLine *line = &listing->lines.at[i];
        size_t idle = idle_run(listing, i, least);
        if (line->after_gap) array_push(&rows, (MachineRow){MACHINE_GAP, line, NONE, NONE, 0});
        if (idle > longest_idle_run) {
            if (i && (idle > 1 || !strstr(line->text, "nop")))
                array_push(&rows, (MachineRow){MACHINE_SKIPPED, line, NONE, NONE, idle});
            i += idle - 1;
            continue;
        }
        MachineRow row = row_for(report->selection, line);
        Id source = row.frame == NONE ? last_line : profile->frames.at[row.frame].line;
        if (source != last_line && profile->lines.at[source].number) {
            array_push(&rows, (MachineRow){MACHINE_SOURCE, line, row.frame, NONE, 0});
            last_line = source;
        }
        array_push(&rows, row);
    }
    return rows;
}
