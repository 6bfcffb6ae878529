/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/symbolise.h"

#include "model/build.h"
#include "model/demangle.h"
#include "symbolise/derived.h"
#include "symbolise/folded_set.h"
#include "symbolise/folding.h"
#include "symbolise/regions.h"
#include "symbolise/test_harness.h"
#include "symbolise/twins.h"
#include "util/graph.h"

typedef struct {
    const Profile *profile;
    Groups blocks, sites;
} Uses;

static int rising(const void *a, const void *b, void *unused) {
    (void)unused;
    return ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

static void find_offsets(void *data, Id code, Offsets *offsets) {
    const Uses *uses = data;
    offsets->count = 0;
    each_member(id, &uses->blocks, code) {
        const Block *block = &uses->profile->blocks.at[*id];
        int64_t offset = block->offset;
        if (block->end == BLOCK_POINT) array_push(offsets, offset);
        for (const char *size = block->lengths; *size; offset += *size++)
            array_push(offsets, offset);
    }
    each_member(id, &uses->sites, code) array_push(offsets, uses->profile->sites.at[*id].offset);
    array_sort(offsets, rising, NULL);
    size_t kept = 0;
    array_each(offset,
               offsets) if (*offset != NO_OFFSET && (!kept || offsets->at[kept - 1] != *offset))
        offsets->at[kept++] = *offset;
    offsets->count = kept;
}

static void place_codes(Profile *profile, Id object, const Ids *codes, ObjectReader *reader,
                        Uses *uses) {
    if (!uses->blocks.first) {
        uses->blocks = group_by(&profile->blocks, code, profile->codes.count);
        uses->sites = group_by(&profile->sites, code, profile->codes.count);
    }
    array_each(code, codes) {
        profile->codes.at[*code].sealed = false;
        name_after_kept_function(profile, reader, *code);
    }
    reader->placer =
        placer_new(profile, object, reader->info, &reader->outlines, find_offsets, uses);
    place_from_dwarf(reader->placer, codes);
    if (debug_info_lacks_split(reader->info)) profile->objects.at[object].debug = DEBUG_NO_SPLIT;
}

/* Code that was sealed with a mere symbol may still get its lines. */
static bool wants_dwarf(const Profile *profile, const Code *code) {
    if (code->kind != FUNCTION_CODE) return false;
    return code->function == NONE ||
           (code->sealed && profile->objects.at[code->object].debug == DEBUG_ABSENT &&
            !profile->functions.at[code->function].aliases);
}

/* The program's own binaries stay open, since one may call another's folded functions. */
static void read_dwarf(Profile *profile, const Strings *directories, const SourceSearch *sources) {
    Uses uses = {.profile = profile};
    Groups by_object = group_by(&profile->codes, object, profile->objects.count);
    ObjectReader *readers = allocate(profile->objects.count, sizeof *readers);
    Ids codes = {0};
    bool any_open = false;
    for (Id id = 0; id < profile->objects.count; id++) {
        const Object *object = &profile->objects.at[id];
        codes.count = 0;
        each_member(code, &by_object, id) if (wants_dwarf(profile, &profile->codes.at[*code]))
            array_push(&codes, *code);
        /* Of generated code, nothing could be checked. */
        if (!codes.count || (!*object->build_id && !object->size)) continue;
        object_reader_open(&readers[id], profile, id, &codes, directories, sources);
        if (readers[id].info) place_codes(profile, id, &codes, &readers[id], &uses);
        if (is_system_path(object->path) || object->language == LANGUAGE_GO)
            object_reader_close(&readers[id]);
        any_open |= readers[id].is_open;
    }
    if (any_open) separate_folded_functions(profile, readers);
    for (Id id = 0; id < profile->objects.count; id++) object_reader_close(&readers[id]);
    free_each(readers, codes.at);
    groups_free(&by_object);
    groups_free(&uses.blocks);
    groups_free(&uses.sites);
}

static void use_recorded_lines(Profile *profile, Id id) {
    const Code *code = &profile->codes.at[id];
    const Place *start = place_at(profile, code, 0);
    char *name = demangle(*code->symbol ? code->symbol : "???");
    Function function = {.name = name,
                         .object = code->object,
                         .line = start ? start->frame : UNKNOWN_LINE,
                         .kind = code->kind};
    set_code_function(profile, id, add_function(profile, function));
    free(name);
    for (Id i = 0; i < code->place_count; i++) {
        Place *place = &profile->places.at[code->first_place + i];
        place->frame = add_frame(profile, code->function, place->frame, NONE);
    }
}

static void cut_into_pieces(Profile *profile, Block *block) {
    block->first_piece = profile->pieces.count;
    if (!block->weight) return;
    int64_t offset = block->offset;
    if (block->end == BLOCK_POINT || !profile->codes.at[block->code].place_count) {
        array_push(&profile->pieces,
                   (Piece){frame_at(profile, block->code, offset), block->weight, offset});
        block->piece_count = 1;
        return;
    }
    for (const char *size = block->lengths; *size; offset += *size++) {
        Id frame = frame_at(profile, block->code, offset);
        if (!block->piece_count || array_last(&profile->pieces).frame != frame) {
            array_push(&profile->pieces, (Piece){frame, 0, offset});
            block->piece_count++;
        }
        array_last(&profile->pieces).weight++;
    }
}

static void note_what_code_holds(Profile *profile, Code *code) {
    int64_t built = code->object == NONE ? 0 : profile->objects.at[code->object].modified;
    const char *build_id = code->object == NONE ? "" : profile->objects.at[code->object].build_id;
    for (Id i = 0; i < code->place_count; i++) {
        Id frame = profile->places.at[code->first_place + i].frame;
        code->has_inlines |= profile->frames.at[frame].depth > 0;
        for (; frame != NONE; frame = profile->frames.at[frame].inlined_into) {
            File *file = &profile->files.at[profile->lines.at[profile->frames.at[frame].line].file];
            if (!file->built || built < file->built) file->built = built;
            if (*build_id) file->build_id = build_id;
        }
    }
}

void symbolise(Profile *profile, const Strings *debug_directories, const SourceSearch *sources) {
    Id first_unsealed = profile->functions.count;
    read_dwarf(profile, debug_directories, sources);
    finish_twins(profile);
    for (Id id = 0; id < profile->codes.count; id++) {
        if (profile->codes.at[id].function == NONE) use_recorded_lines(profile, id);
        note_what_code_holds(profile, &profile->codes.at[id]);
    }
    mark_derived_functions(profile, first_unsealed, sources);
    array_each(site, &profile->sites) if (site->frame == NONE) site->frame =
        frame_at(profile, site->code, site->offset);
    array_each(block, &profile->blocks) if (!block->piece_count) cut_into_pieces(profile, block);
    mark_test_harness_mains(profile);
    place_regions(profile);
}
