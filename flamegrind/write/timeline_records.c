/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The timeline's records, which follow those of the contexts that they refer to. */
#include "write/profile.h"

#include "track/timeline.h"

/* In microseconds. A reading so soon after another would add little but size. */
enum { CLOSEST_READINGS = 10 };

typedef struct Writer {
    Output *out;
    const Part *part;
    const ThreadTotals *owner; /* of the moment at hand */
    uint64_t read_at;          /* the wall time of the latest reading */
    uint32_t read_track;
} Writer;

static uint64_t wall_of(const Writer *writer, uint64_t ticks) {
    return host_microseconds(ticks - writer->part->start_ticks);
}

static void write_reading(Writer *writer, uint32_t track, uint64_t clock, uint64_t ticks) {
    uint64_t wall = wall_of(writer, ticks);
    if (track == writer->read_track && wall - writer->read_at < CLOSEST_READINGS) return;
    writer->read_track = track;
    writer->read_at = wall;
    put_text(writer->out, "#:wall");
    put_field(writer->out, track);
    put_field(writer->out, clock);
    put_field(writer->out, wall);
    put_char(writer->out, '\n');
}

static void write_moment(Writer *writer, const Moment *moment) {
    static const char *const names[] = {[MOMENT_SPAN] = "#:span",
                                        [MOMENT_PERIOD] = "#:period",
                                        [MOMENT_MARK] = "#:mark",
                                        [MOMENT_BLOCKED] = "#:blocked"};
    Output *out = writer->out;
    MomentKind kind = moment->kind;
    put_text(out, moment->is_partial ? "#:partial" : names[kind]);
    put_field(out, moment->track);
    if (moment_has_context(moment))
        put_field(out, writer->owner->contexts[moment->context->index].number);
    if (kind == MOMENT_PERIOD) put_field(out, moment->region->number);
    put_field(out, moment->clock);
    if (kind == MOMENT_SPAN || kind == MOMENT_PERIOD) put_field(out, moment->length);
    put_field(out, kind == MOMENT_SPAN ? moment->joins : wall_of(writer, moment->ticks));
    if (kind == MOMENT_PERIOD || kind == MOMENT_BLOCKED)
        put_field(out, host_microseconds(moment->end_ticks - moment->ticks));
    if (kind == MOMENT_MARK)
        put_last_field(out, moment->name);
    else
        put_char(out, '\n');

    if (kind != MOMENT_SPAN) return;
    if (moment->ticks) write_reading(writer, moment->track, moment->clock, moment->ticks);
    write_reading(writer, moment->track, moment->clock + moment->length, moment->end_ticks);
}

void write_timeline_records(Output *out, const Tally *tally, const Part *part) {
    put_text(out, "#:timeline");
    put_field(out, timeline.resolution / CLOCK_STEP);
    put_text(out, "\n#:origin");
    put_field(out, part->origin);
    put_char(out, '\n');
    Writer writer = {.out = out, .part = part};
    for (size_t i = 0; i < timeline.count; i++) {
        const Moment *moment = &timeline.moments[i];
        if (!writer.owner || writer.owner->thread->number != moment->owner)
            writer.owner = tally_thread(tally, moment->owner);
        if (writer.owner) write_moment(&writer, moment);
    }
}
