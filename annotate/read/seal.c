/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "read/seal.h"

#include "model/build.h"
#include "model/limits.h"
#include "read/part.h"
#include "util/text.h"

typedef ARRAY(char) Bytes;

typedef struct {
    Profile *profile;
    Cursor cursor;
    const Ids *codes;
    Ids objects, files, functions, frames;
    Bytes text;           /* of the last file */
    Id twin, first_stack; /* the last twin, or NONE; where `#:s-moved` counts from */
} Seal;

static void append_line(Bytes *bytes, const char *line, size_t length) {
    array_reserve(bytes, bytes->count + length + 2);
    memcpy(bytes->at + bytes->count, line, length);
    bytes->count += length;
    bytes->at[bytes->count++] = '\n';
}

static Id take(Seal *seal, const Ids *table, const char *what) {
    return table->at[cursor_index(&seal->cursor, table->count, what)];
}

static Id take_line(Seal *seal) {
    Id file = take(seal, &seal->files, "sealed file");
    return add_line(seal->profile, file, cursor_line_number(&seal->cursor));
}

static int letter_index(const char *letters, char letter) {
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? (int)(found - letters) : 0;
}

static void object_record(Seal *seal) {
    const char *debug = cursor_word(&seal->cursor, "a state");
    const char *language = cursor_word(&seal->cursor, "a language");
    const char *flags = cursor_word(&seal->cursor, "flags");
    Id id = read_object(seal->profile, &seal->cursor);
    Object *object = &seal->profile->objects.at[id];
    if (*debug != '-') object->debug = letter_index(SEAL_DEBUG_LETTERS, *debug);
    if (*language != '-') object->language = letter_index(SEAL_LANGUAGE_LETTERS, *language);
    object->executable |= strchr(flags, 'x') != NULL;
    array_push(&seal->objects, id);
}

static void finish_text(Seal *seal) {
    if (!seal->text.count || !seal->files.count) return;
    seal->profile->files.at[array_last(&seal->files)].sealed_text =
        arena_copy(&seal->profile->arena, seal->text.at, seal->text.count);
    seal->text.count = 0;
}

static void file_record(Seal *seal) {
    finish_text(seal);
    array_push(&seal->files, add_file(seal->profile, cursor_text(&seal->cursor)));
}

static void function_record(Seal *seal) {
    Function function = {.object = take(seal, &seal->objects, "sealed object")};
    function.line = take_line(seal);
    const char *flags = cursor_word(&seal->cursor, "flags");
    function.generated = strchr(flags, 'g');
    function.bare = strchr(flags, 'b');
    function.name = cursor_text(&seal->cursor);
    array_push(&seal->functions, add_function(seal->profile, function));
}

static void alias_record(Seal *seal) {
    if (!seal->functions.count)
        cursor_fail(&seal->cursor, "an alias precedes every function; the seal is damaged");
    Id function = array_last(&seal->functions);
    if (strchr(cursor_word(&seal->cursor, "flags"), 'a'))
        seal->profile->functions.at[function].ambiguous = true;
    add_alias(seal->profile, function, cursor_text(&seal->cursor));
}

static void frame_record(Seal *seal) {
    Id function = take(seal, &seal->functions, "sealed function"), line = take_line(seal);
    Id outer = cursor_more(&seal->cursor) ? take(seal, &seal->frames, "sealed frame") : NONE;
    if (outer != NONE && seal->profile->frames.at[outer].depth >= LIMIT_INLINE_DEPTH)
        cursor_fail(&seal->cursor, "inlining passes the limit of %d frames", LIMIT_INLINE_DEPTH);
    array_push(&seal->frames, add_frame(seal->profile, function, line, outer));
}

static void code_record(Seal *seal, bool is_twin) {
    Profile *profile = seal->profile;
    Id id = take(seal, seal->codes, "function");
    Id function = take(seal, &seal->functions, "sealed function");
    if (is_twin && seal->twin == NONE)
        seal->first_stack = first_stack_of_input(profile, profile->codes.at[id].input);
    if (is_twin) id = seal->twin = add_twin(profile, id, function);
    set_code_function(profile, id, function);
    Code *code = &profile->codes.at[id];
    code->unoptimised = strchr(cursor_word(&seal->cursor, "flags"), 'u');
    code->from_dwarf = code->sealed = true;
    code->first_place = profile->places.count;
    for (code->place_count = 0; cursor_more(&seal->cursor); code->place_count++) {
        Place place = {.offset = cursor_offset(&seal->cursor)};
        place.frame = take(seal, &seal->frames, "sealed frame");
        if (profile->frames.at[frame_at_depth(profile, place.frame, 0)].function != function)
            cursor_fail(&seal->cursor, "a frame is in another function; the seal is damaged");
        array_push(&profile->places, place);
    }
}

static void moved_record(Seal *seal) {
    Profile *profile = seal->profile;
    if (seal->twin == NONE)
        cursor_fail(&seal->cursor, "a context is moved to no twin; the seal is damaged");
    Id index = cursor_index(&seal->cursor, profile->stacks.count - seal->first_stack, "context");
    Stack *stack = &profile->stacks.at[seal->first_stack + index];
    if (stack->code != seal->codes->at[profile->codes.at[seal->twin].number])
        cursor_fail(&seal->cursor, "a context is moved to another function; the seal is damaged");
    stack->code = seal->twin;
}

static void read_records(void *data) {
    Seal *seal = data;
    Cursor *cursor = &seal->cursor;
    while (cursor_next_line(cursor)) {
        if (cursor_take(cursor, "#:s-frame ")) {
            frame_record(seal);
        } else if (cursor_take(cursor, "#:s-text")) {
            cursor_take(cursor, " ");
            const char *line = cursor_text(cursor);
            append_line(&seal->text, line, strlen(line));
        } else if (cursor_take(cursor, "#:s-function ")) {
            function_record(seal);
        } else if (cursor_take(cursor, "#:s-code ")) {
            code_record(seal, false);
        } else if (cursor_take(cursor, "#:s-twin ")) {
            code_record(seal, true);
        } else if (cursor_take(cursor, "#:s-moved ")) {
            moved_record(seal);
        } else if (cursor_take(cursor, "#:s-alias ")) {
            alias_record(seal);
        } else if (cursor_take(cursor, "#:s-file ")) {
            file_record(seal);
        } else if (cursor_take(cursor, "#:s-object ")) {
            object_record(seal);
        }
    }
    finish_text(seal);
    array_last(&seal->profile->inputs).sealed = true;
}

static bool ends_seal(const char *line) {
    return starts_with(line, "#:sealed") || starts_with(line, "#:flamegrind ") ||
           starts_with(line, "#:seal ");
}

/* The records are held back until the seal is known to be whole. */
typedef struct {
    Cursor *cursor;
    Bytes records;
    bool more; /* a line follows them */
} Held;

static void hold_records(void *data) {
    Held *held = data;
    Cursor *cursor = held->cursor;
    while ((held->more = cursor_next_line(cursor)) && !ends_seal(cursor->at)) {
        append_line(&held->records, cursor->at, cursor->end - cursor->at);
        if (held->records.count > LIMIT_SEAL_BYTES)
            cursor_fail(cursor, "the seal passes the limit of %d MiB", LIMIT_SEAL_BYTES >> 20);
    }
}

bool read_seal(Profile *profile, Cursor *cursor, const Ids *codes) {
    bool known = strtol(cursor->at, NULL, 10) == SEAL_VERSION;
    uint64_t start = cursor->line_offset, first_line = cursor->line_number + 1;
    Held held = {.cursor = cursor};
    array_reserve(&held.records, 1);
    bool parsed = cursor_try(cursor, hold_records, &held);
    Seal seal = {.profile = profile,
                 .codes = codes,
                 .twin = NONE,
                 .cursor = cursor_over(held.records.at, held.records.count, cursor->path,
                                       first_line, cursor->error)};
    if (!held.more) array_last(&profile->inputs).whole_size = start;
    if (parsed && held.more && known && starts_with(cursor->at, "#:sealed"))
        parsed = cursor_try(&seal.cursor, read_records, &seal);
    free_each(seal.objects.at, seal.files.at, seal.functions.at, seal.frames.at, seal.text.at);
    cursor_close(&seal.cursor);
    if (!parsed) cursor_give_up(cursor);
    return held.more;
}
