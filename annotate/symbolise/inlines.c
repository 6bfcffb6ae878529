/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/inlines.h"

#include "model/build.h"
#include "model/demangle.h"
#include "model/limits.h"
#include "symbolise/entries.h"
#include "util/progress.h"
#include "util/search.h"
#include "util/text.h"

#include <dwarf.h>

/* The machine function, at index 0, or a call inlined into it. */
typedef struct {
    Dwarf_Die entry;
    Id parent;
    Id function, call_frame; /* NONE until they are needed */
} Scope;

typedef struct {
    Profile *profile;
    Id object;
    DebugInfo *info;
    Map functions; /* by the address of their declaration's entry */
    Map files;     /* by the address of their path */
    Map unit_ids;
    ARRAY(VariableHomes) unit_homes;

    /* The code at hand */
    uint64_t address;
    Offsets offsets;
    Ids innermost; /* per offset, a scope */
    ARRAY(Scope) scopes;
    Id unit;
} Placer;

static Id line_of(Placer *placer, SourceLine line) {
    if (!line.path) return UNKNOWN_LINE;
    Id file = map_find(&placer->files, (uintptr_t)line.path);
    if (file == NONE)
        file =
            map_intern(&placer->files, (uintptr_t)line.path, add_file(placer->profile, line.path));
    return add_line(placer->profile, file, line.number);
}

static char *name_of(Placer *placer, Dwarf_Die *entry) {
    const char *symbol = entry_symbol(entry), *name = dwarf_diename(entry);
    Dwarf_Die declaration = entry_declaration(entry);
    if (symbol && (starts_with(symbol, "_Z") || starts_with(symbol, "_R"))) return demangle(symbol);
    if (entry_is_scoped(&declaration)) return debug_info_qualified_name(placer->info, &declaration);
    return copy_string(name ? name : "???");
}

/* An assembler gives its functions no position, so they take that of their first instruction. */
static Id function_named(Placer *placer, char *name, Dwarf_Die *entry) {
    Function function = {
        .name = name, .object = placer->object, .generated = entry_is_generated(entry)};
    Dwarf_Die declaration = entry_declaration(entry);
    SourceLine position = debug_info_definition(placer->info, entry, &declaration);
    Dwarf_Addr start;
    if (!position.path && dwarf_tag(entry) == DW_TAG_subprogram && dwarf_lowpc(entry, &start) == 0)
        position = debug_info_line(placer->info, start);
    function.line = line_of(placer, position);
    Id id = add_function(placer->profile, function);
    free(name);
    return id;
}

static Id inlined_function(Placer *placer, Dwarf_Die *entry) {
    uint64_t key = (uintptr_t)entry_declaration(entry).addr;
    Id known = map_find(&placer->functions, key);
    if (known != NONE) return known;
    return map_intern(&placer->functions, key,
                      function_named(placer, name_of(placer, entry), entry));
}

static bool has_no_symbol(const Code *code) {
    return strstr(code->symbol, "+0x");
}

/* gcc gives a local function's entry no mangled name, so its inlined copies take the name of the
 * called one, if that ran. Hence every function is named before any inlined call. */
static void name_code(Placer *placer, Id id) {
    Profile *profile = placer->profile;
    Code *code = &profile->codes.at[id];
    Dwarf_Die entry;
    Id function;
    if (debug_info_function(placer->info, code->address, &entry)) {
        char *name = has_no_symbol(code) ? name_of(placer, &entry) : demangle(code->symbol);
        bool clone = strstr(name, " [clone ") || (!entry_is_scoped(&entry) && strchr(name, '.'));
        function = function_named(placer, name, &entry);
        if (!clone)
            map_intern(&placer->functions, (uintptr_t)entry_declaration(&entry).addr, function);
        Language *language = &profile->objects.at[placer->object].language;
        if (entry_language(&entry) > *language) *language = entry_language(&entry);
    } else {
        SourceLine line = debug_info_line(placer->info, code->address);
        if (!line.path && code->place_count) return;
        char *name = demangle(code->symbol);
        function = add_function(
            profile,
            (Function){.name = name, .object = placer->object, .line = line_of(placer, line)});
        free(name);
    }
    set_code_function(profile, id, function);
    code->from_dwarf = true;
}

static size_t first_offset_from(const Placer *placer, uint64_t address) {
    return array_rank(offset, &placer->offsets, *offset < (int64_t)(address - placer->address));
}

/* False where none of the scope's code ran. */
static bool claim_offsets(Placer *placer, Dwarf_Die *entry, Id scope) {
    bool any = false;
    Dwarf_Addr base, low, high;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &low, &high)) > 0;) {
        for (size_t i = first_offset_from(placer, low), end = first_offset_from(placer, high);
             i < end; i++) {
            placer->innermost.at[i] = scope;
            any = true;
        }
    }
    return any;
}

static void find_inlined_calls(Placer *placer, Dwarf_Die *parent, Id scope, int depth) {
    Dwarf_Die entry;
    if (depth >= LIMIT_INLINE_DEPTH || dwarf_child(parent, &entry) != 0) return;
    do {
        int tag = dwarf_tag(&entry);
        Id inner = placer->scopes.count;
        if (tag == DW_TAG_inlined_subroutine && claim_offsets(placer, &entry, inner)) {
            array_push(&placer->scopes, (Scope){entry, scope, NONE, NONE});
            find_inlined_calls(placer, &entry, inner, depth + 1);
        } else if (tag == DW_TAG_lexical_block || tag == DW_TAG_try_block ||
                   tag == DW_TAG_catch_block) {
            find_inlined_calls(placer, &entry, scope, depth + 1);
        } else if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
            count_variable_home(&placer->unit_homes.at[placer->unit], &entry);
        }
    } while (dwarf_siblingof(&entry, &entry) == 0);
}

static Id frame_in(Placer *placer, Id id, SourceLine line) {
    Scope *scope = &placer->scopes.at[id];
    if (scope->function == NONE) {
        scope->function = inlined_function(placer, &scope->entry);
        scope->call_frame =
            frame_in(placer, scope->parent, debug_info_position(placer->info, &scope->entry, true));
    }
    return add_frame(placer->profile, scope->function, line_of(placer, line), scope->call_frame);
}

static Id unit_number(Placer *placer, const Dwarf_Die *entry) {
    Id fresh = placer->unit_homes.count,
       unit = map_intern(&placer->unit_ids, (uintptr_t)entry->cu, fresh);
    if (unit == fresh) array_push(&placer->unit_homes, (VariableHomes){0});
    return unit;
}

/* A function may be described in pieces, as when its cold part has an entry of its own. */
static void find_scopes(Placer *placer, Id function) {
    placer->scopes.count = placer->innermost.count = 0;
    array_push(&placer->scopes, (Scope){.parent = NONE, .function = function, .call_frame = NONE});
    for (size_t i = 0; i < placer->offsets.count; i++) array_push(&placer->innermost, NONE);
    for (size_t i = 0; i < placer->offsets.count; i++) {
        Dwarf_Die entry;
        if (placer->innermost.at[i] != NONE) continue;
        if (debug_info_function(placer->info, placer->address + placer->offsets.at[i], &entry)) {
            placer->unit = unit_number(placer, &entry);
            claim_offsets(placer, &entry, 0);
            find_inlined_calls(placer, &entry, 0, 0);
        }
        if (placer->innermost.at[i] == NONE) placer->innermost.at[i] = 0;
    }
}

static void place_code(Placer *placer, Id id) {
    Profile *profile = placer->profile;
    Code *code = &profile->codes.at[id];
    placer->address = code->address;
    find_scopes(placer, code->function);
    code->first_place = profile->places.count;
    code->place_count = 0;
    for (size_t i = 0; i < placer->offsets.count; i++) {
        int64_t offset = placer->offsets.at[i];
        SourceLine line = debug_info_line(placer->info, code->address + offset);
        Id frame = frame_in(placer, placer->innermost.at[i], line);
        if (code->place_count && array_last(&profile->places).frame == frame) continue;
        array_push(&profile->places, (Place){offset, frame});
        code->place_count++;
    }
}

static void judge_optimisation(Placer *placer, Code *code) {
    Dwarf_Die entry;
    if (!debug_info_function(placer->info, code->address, &entry)) return;
    Id unit = unit_number(placer, &entry);
    code->unoptimised = entry_is_unoptimised(&entry, placer->unit_homes.at[unit]);
}

void place_from_dwarf(Profile *profile, Id object, DebugInfo *info, const Ids *codes,
                      OffsetFinder *find_offsets, void *data) {
    Placer placer = {.profile = profile, .object = object, .info = info};
    const char *path = profile->objects.at[object].path;
    for (size_t i = 0; i < codes->count; i++) {
        progress_show("Reading DWARF of", path, (int)(50 * i / codes->count));
        name_code(&placer, codes->at[i]);
    }
    for (size_t i = 0; i < codes->count; i++) {
        if (!profile->codes.at[codes->at[i]].from_dwarf) continue;
        progress_show("Reading DWARF of", path, (int)(50 + 50 * i / codes->count));
        find_offsets(data, codes->at[i], &placer.offsets);
        place_code(&placer, codes->at[i]);
    }
    array_each(code, codes) judge_optimisation(&placer, &profile->codes.at[*code]);
    map_free(&placer.functions);
    map_free(&placer.files);
    map_free(&placer.unit_ids);
    array_free(&placer.unit_homes);
    array_free(&placer.offsets);
    array_free(&placer.innermost);
    array_free(&placer.scopes);
}
