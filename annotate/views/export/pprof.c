/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --pprof: the gzipped Profile message of pprof's profile.proto. Its fields may come in any order,
 * so each string, function and location is written when first used, between the samples. */
#include "analyse/stacks.h"
#include "util/text.h"
#include "views/export/protobuf.h"
#include "views/graphics/look.h"
#include "views/view.h"

enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_COMMENT = 13,
};
enum { TYPE_NAME = 1, TYPE_UNIT = 2 };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUE = 2 };
enum { MAPPING_ID = 1, MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_INLINED = 10 };
enum { LOCATION_ID = 1, LOCATION_MAPPING = 2, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER = 2 };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_SYSTEM_NAME, FUNCTION_FILE, FUNCTION_START_LINE };

enum { PROGRAM_MAPPING = 1, BYTES_AT_A_TIME = 1 << 16 };

typedef struct {
    const Report *report;
    Gzip gzip;
    Message profile, record, line, locations;
    StringTable strings;
    Map functions; /* by function and file: pprof's lines have no file of their own */
    Map chains;    /* by the chain that it extends and a frame inlined into that */
    Ids location_of_chain;
    Id location_count;
    Ids frames;
} Pprof;

static Id string_id(Pprof *p, const char *text) {
    size_t known = p->strings.strings.count;
    Id id = string_intern(&p->strings, text, strlen(text));
    if (id == known) message_string(&p->profile, PROFILE_STRING, text);
    return id;
}

static Id function_id(Pprof *p, const Frame *frame) {
    const Profile *profile = p->report->profile;
    const Function *function = &profile->functions.at[frame->function];
    const Line *start = &profile->lines.at[function->line];
    Id file = profile->lines.at[frame->line].file, fresh = p->functions.count + 1;
    Id id = map_intern(&p->functions, key_pair(frame->function, file), fresh);
    if (id != fresh) return id;

    Message entry = {0};
    const char *name = short_name(p->report->names, frame->function);
    message_number(&entry, FUNCTION_ID, id);
    message_number(&entry, FUNCTION_NAME, string_id(p, name));
    /* Given two equal names, pprof would shorten them again in its own way. */
    if (strcmp(name, function->name) != 0)
        message_number(&entry, FUNCTION_SYSTEM_NAME, string_id(p, function->name));
    if (file != UNKNOWN_FILE)
        message_number(&entry, FUNCTION_FILE, string_id(p, profile->files.at[file].path));
    if (file == start->file) message_number(&entry, FUNCTION_START_LINE, start->number);
    message_take(&p->profile, PROFILE_FUNCTION, &entry);
    array_free(&entry);
    return id;
}

/* A location is a machine frame: `frames`, each inlined into the one before. */
static Id location_id(Pprof *p, const Id *frames, size_t count) {
    const Profile *profile = p->report->profile;
    Id chain = NONE;
    for (size_t i = 0; i < count; i++) {
        chain = map_intern(&p->chains, key_pair(chain, frames[i]), p->location_of_chain.count);
        if (chain == p->location_of_chain.count) array_push(&p->location_of_chain, NONE);
    }
    if (p->location_of_chain.at[chain] != NONE) return p->location_of_chain.at[chain];

    p->location_of_chain.at[chain] = ++p->location_count;
    message_number(&p->record, LOCATION_ID, p->location_count);
    message_number(&p->record, LOCATION_MAPPING, PROGRAM_MAPPING);
    while (count--) {
        const Frame *frame = &profile->frames.at[frames[count]];
        message_number(&p->line, LINE_FUNCTION, function_id(p, frame));
        message_number(&p->line, LINE_NUMBER, profile->lines.at[frame->line].number);
        message_take(&p->record, LOCATION_LINE, &p->line);
    }
    message_take(&p->profile, PROFILE_LOCATION, &p->record);
    return p->location_count;
}

static void put_sample(void *data, Id stack, Id leaf, Cost cost) {
    Pprof *p = data;
    const Profile *profile = p->report->profile;
    stack_frames(p->report->selection, stack, leaf, &p->frames);
    for (size_t end = p->frames.count, start = end; start--;) {
        if (start && profile->frames.at[p->frames.at[start]].depth) continue;
        message_varint(&p->locations, location_id(p, p->frames.at + start, end - start));
        end = start;
    }
    message_take(&p->record, SAMPLE_LOCATIONS, &p->locations);
    message_number(&p->record, SAMPLE_VALUE, cost);
    message_take(&p->profile, PROFILE_SAMPLE, &p->record);
    if (p->profile.count > BYTES_AT_A_TIME) gzip_take(&p->gzip, &p->profile, false);
}

static void put_header(Pprof *p) {
    const Event *event = p->report->selection->event;
    string_id(p, "");
    message_number(&p->record, TYPE_NAME, string_id(p, event->name));
    message_number(&p->record, TYPE_UNIT, string_id(p, event_exported_unit(event, "count")));
    message_take(&p->profile, PROFILE_SAMPLE_TYPE, &p->record);

    /* One mapping that has all its symbols keeps pprof from looking for binaries. */
    char *program = copy_string(report_title(p->report));
    program[strcspn(program, " ")] = '\0';
    message_number(&p->record, MAPPING_ID, PROGRAM_MAPPING);
    message_number(&p->record, MAPPING_FILE, string_id(p, program));
    for (unsigned has = MAPPING_HAS_FUNCTIONS; has <= MAPPING_HAS_INLINED; has++)
        message_number(&p->record, has, true);
    message_take(&p->profile, PROFILE_MAPPING, &p->record);
    free(program);

    Sentences caveats = report_warnings(p->report, WARN_OF_ALL);
    for (size_t i = 0; i < caveats.count; i++)
        message_number(&p->profile, PROFILE_COMMENT, string_id(p, caveats.at[i]));
    sentences_free(&caveats);
}

bool view_pprof(const Report *report) {
    Pprof p = {.report = report};
    gzip_start(&p.gzip, report->out);
    put_header(&p);
    each_cost(report->selection, put_sample, &p);
    gzip_take(&p.gzip, &p.profile, true);

    array_free(&p.profile);
    array_free(&p.record);
    array_free(&p.line);
    array_free(&p.locations);
    array_free(&p.location_of_chain);
    array_free(&p.frames);
    string_table_free(&p.strings);
    map_free(&p.functions);
    map_free(&p.chains);
    return true;
}
