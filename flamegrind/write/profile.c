/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "write/profile.h"

#include "track/region.h"
#include "track/timeline.h"

static void put_total(Output *out, const char *key, Cost total, Dialect dialect) {
    put_text(out, key);
    for (EventId event = 0; event < EVENT_COUNT; event++)
        if (dialect_has_event(dialect, event)) put_field(out, total.of[event]);
    put_char(out, '\n');
}

static void put_numbered(Output *out, const char *key, uint64_t number) {
    put_text(out, key);
    put_field(out, number);
    put_char(out, '\n');
}

static void put_named(Output *out, const char *key, const char *text) {
    put_text(out, key);
    put_last_field(out, text);
}

static void write_columns(Output *out, Dialect dialect) {
    for (EventId event = 0; event < EVENT_COUNT; event++) {
        if (!dialect_has_event(dialect, event) || !events[event].legend) continue;
        put_text(out, "event: ");
        put_text(out, events[event].column);
        put_named(out, " :", events[event].legend);
    }
    put_text(out, "events:");
    for (EventId event = 0; event < EVENT_COUNT; event++) {
        if (!dialect_has_event(dialect, event)) continue;
        put_char(out, ' ');
        put_text(out, events[event].column);
    }
    put_char(out, '\n');
}

static void write_header(Output *out, const Part *part, Cost total) {
    if (part->is_first) put_named(out, "# callgrind format\nversion: 1\ncreator:", part->creator);
    put_text(out, "#:flamegrind 1\n");
    put_numbered(out, "pid:", part->pid);
    put_named(out, "cmd:", part->command);
    put_numbered(out, "part:", part->number);
    if (part->thread) put_numbered(out, "thread:", part->thread->number);
    for (const char *const *line = part->descriptions; line && *line; line++)
        put_named(out, "desc:", *line);
    put_named(out, "desc: Trigger:", part->trigger);
    put_text(out, part->dialect.has_addresses ? "positions: instr" : "positions:");
    put_text(out, part->dialect.has_lines ? " line\n" : "\n");
    write_columns(out, part->dialect);
    put_total(out, "summary:", total, part->dialect);
}

static void write_note(Output *out, const char *kind, const char *text) {
    put_text(out, "#:note ");
    put_named(out, kind, text);
}

static void write_run(Output *out, const Part *part) {
    put_named(out, "#:run", part->run);
    for (EventId event = 0; event < EVENT_COUNT; event++) {
        if (!events[event].is_recorded) continue;
        put_text(out, "#:event ");
        put_named(out, events[event].name, events[event].unit);
    }
    put_text(out, "#:time");
    put_field(out, part->wall);
    put_numbered(out, "", part->cpu);
    for (size_t i = 0; i < part->notes.count; i++)
        write_note(out, part->notes.items[i].kind, part->notes.items[i].text);
    if (timeline.marks_dropped) put_numbered(out, "#:note marks-dropped", timeline.marks_dropped);
}

static void write_regions(Output *out, bool with_figures) {
    for (size_t i = 0; i < all_regions.count; i++) {
        Region region = with_figures ? *all_regions.items[i] : (Region){0};
        const char *name = all_regions.items[i]->name;
        put_text(out, "#:region");
        put_field(out, region.count);
        put_field(out, region.total);
        put_field(out, region.least);
        put_field(out, region.most);
        put_field(out, host_microseconds(region.ticks));
        put_last_field(out, name);
        if (region.had_unmatched_end) write_note(out, "unmatched-end", name);
        if (region.was_left_open) write_note(out, "left-open", name);
    }
}

Cost write_part(Output *out, const Part *part) {
    Tally tally = {0};
    tally_build(&tally, part->thread);
    Cost total = tally.total;

    write_header(out, part, total);
    write_run(out, part);
    write_regions(out, part->has_regions);
    write_code_records(out, &tally);
    write_context_records(out, &tally);
    if (timeline.is_on) write_timeline_records(out, &tally, part);
    write_callgrind_body(out, &tally, part->dialect);
    put_total(out, "totals:", total, part->dialect);
    if (part->last_note) {
        Note note = part->last_note();
        write_note(out, note.kind, note.text);
    }
    put_text(out, "#:end\n");
    tally_release(&tally);
    return total;
}
