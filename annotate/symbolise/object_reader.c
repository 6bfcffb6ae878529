/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/object_reader.h"

#include "model/build.h"
#include "model/demangle.h"

#include <string.h>

void settle_on_symbol(Profile *profile, Id id) {
    Code *code = &profile->codes.at[id];
    if (code->function != NONE || code->place_count) return;
    char *name = demangle(code->symbol);
    set_code_function(profile, id,
                      add_function(profile, (Function){.name = name, .object = code->object}));
    code->from_dwarf = true;
    free(name);
}

/* The tool cannot read MiniDebugInfo, nor a debug file that only the report is told of. */
static void name_from_symbols(ObjectReader *reader, Profile *profile, const Ids *codes) {
    array_each(id, codes) {
        Code *code = &profile->codes.at[*id];
        const Symbol *symbol;
        if (!code_lacks_symbol(code) || !symbols_at(&reader->symbols, code->address, &symbol))
            continue;
        code->symbol = add_string(profile, symbol->name);
        if (!reader->info) settle_on_symbol(profile, *id);
    }
}

void object_reader_open(ObjectReader *reader, Profile *profile, Id id, const Ids *codes,
                        const Strings *directories, const SourceSearch *sources) {
    Object *object = &profile->objects.at[id];
    BinaryFiles files = binary_find(object, directories);
    if (sources->fetch) binary_fetch(&files, object);
    *reader = (ObjectReader){.is_open = true, .info = debug_info_open(&files)};
    reader->outlines = (Outlines){.profile = profile, .search = sources, .built = object->modified};
    if (files.path) object->executable = files.executable;
    if (files.rust) object->language = LANGUAGE_RUST;
    if (reader->info)
        object->debug = DEBUG_FOUND;
    else if (object->debug == DEBUG_UNKNOWN)
        object->debug = files.debug_path ? DEBUG_ABSENT : files.state;

    bool wants_symbols = !is_system_path(object->path);
    array_each(code, codes) wants_symbols |= code_lacks_symbol(&profile->codes.at[*code]);
    if (wants_symbols) reader->symbols = symbols_read(&files);
    name_from_symbols(reader, profile, codes);
    binary_files_free(&files);
}

void object_reader_close(ObjectReader *reader) {
    if (reader->placer) placer_free(reader->placer);
    if (reader->info) debug_info_close(reader->info);
    symbols_free(&reader->symbols);
    outlines_free(&reader->outlines);
    *reader = (ObjectReader){0};
}
