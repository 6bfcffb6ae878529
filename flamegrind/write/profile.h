/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes one part of a profile, as docs/format.md specifies it. */
#ifndef FLAMEGRIND_PROFILE_H
#define FLAMEGRIND_PROFILE_H

#include "write/output.h"
#include "write/tally.h"

typedef struct Note {
    const char *kind, *text;
} Note;

typedef LIST(Note) NoteList;

/* How the callgrind body is spelled. */
typedef struct Dialect {
    bool has_addresses, has_lines, has_own_events, compresses_names, compresses_positions;
} Dialect;

static inline bool dialect_has_event(Dialect dialect, EventId event) {
    return events[event].is_recorded && (dialect.has_own_events || events[event].is_callgrinds);
}

typedef struct Part {
    Dialect dialect;
    const char *creator, *command, *run, *trigger;
    const char *const *descriptions; /* more `desc:` lines, then NULL; or NULL */
    uint32_t pid, number;
    bool is_first;        /* in its file */
    bool has_regions;     /* only one of a dump's files may, or they would count twice */
    const Thread *thread; /* NULL for all */
    uint64_t wall, cpu;   /* microseconds */
    uint64_t start_ticks; /* of the process */
    uint64_t origin;      /* the same instant, in microseconds of the system's clock */
    NoteList notes;
    Note (*last_note)(void); /* asked for when all else is written; or NULL */
} Part;

/* Returns the total that it wrote. */
Cost write_part(Output *out, const Part *part);

/* The pieces of a part, for write_part, in order. */
void write_code_records(Output *out, Tally *tally);
void write_context_records(Output *out, Tally *tally);
void write_timeline_records(Output *out, const Tally *tally, const Part *part);
void write_callgrind_body(Output *out, Tally *tally, Dialect dialect);

#endif
