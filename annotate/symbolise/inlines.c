/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/inlines.h"

#include "model/build.h"
#include "model/demangle.h"
#include "model/limits.h"
#include "symbolise/bare_entries.h"
#include "symbolise/entries.h"
#include "util/progress.h"
#include "util/search.h"
#include "util/text.h"

#include <ctype.h>
#include <dwarf.h>

/* The machine function, at index 0, or a call inlined into it. */
typedef struct {
    Dwarf_Die entry;
    uint64_t declaration; /* the address of its entry */
    Id parent;
    Id function, call_frame; /* NONE until they are needed */
    Id call_line;
} Scope;

typedef ARRAY(Dwarf_Die) Entries;

struct Placer {
    Profile *profile;
    Id object;
    DebugInfo *info;
    Map functions; /* by the address of their declaration's entry */
    Map files;     /* by the address of their path */
    Map unit_ids;
    ARRAY(VariableHomes) unit_homes;
    OffsetFinder *find_offsets;
    void *data;
    BareEntries bare;

    /* The code at hand */
    uint64_t address;
    Offsets offsets;
    Ids innermost, lines; /* per offset, a scope and a line */
    ARRAY(Scope) scopes;
    Id unit;
    /* For a twin: its function's entry, and its inlined calls by the address of the kept ones' */
    Dwarf_Die *folded;
    Entries folded_calls;
    Map folded_call_ids;
};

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
    const char *separator = entry_scope_separator(entry);
    Dwarf_Die declaration = entry_declaration(entry);
    if (symbol && (starts_with(symbol, "_Z") || starts_with(symbol, "_R"))) return demangle(symbol);
    if (name && separator && !*separator) return demangle_ada(name);
    if (entry_is_scoped(&declaration))
        return debug_info_qualified_name(placer->info, &declaration, separator ? separator : "::");
    return copy_string(name ? name : "???");
}

static bool has_position(Placer *placer, Dwarf_Die *entry) {
    Dwarf_Die declaration = entry_declaration(entry);
    return debug_info_definition(placer->info, entry, &declaration).path;
}

static Id described_function(Placer *placer, const char *name, Dwarf_Die *entry) {
    Dwarf_Die declaration = entry_declaration(entry);
    Id line = line_of(placer, debug_info_definition(placer->info, entry, &declaration));
    return add_function(placer->profile, (Function){.name = name,
                                                    .object = placer->object,
                                                    .line = line,
                                                    .generated = entry_is_generated(entry)});
}

/* A row with no line merely has the file of the row before it. */
static void add_known_line(const Profile *profile, Lines *lines, Id line) {
    if (profile->lines.at[line].number) array_push(lines, profile->lines.at[line]);
}

/* Of all the copies of a function that were inlined into the code at hand. The lines of their calls
 * are surely their own, so those of instructions count only where there are none. */
static LineExtent extent_of_copies(const Placer *placer, uint64_t declaration) {
    const Scope *scopes = placer->scopes.at;
    Lines lines = {0};
    for (size_t i = 1; i < placer->scopes.count; i++)
        if (scopes[scopes[i].parent].declaration == declaration)
            add_known_line(placer->profile, &lines, scopes[i].call_line);
    for (size_t i = 0, calls = lines.count; !calls && i < placer->lines.count; i++)
        if (scopes[placer->innermost.at[i]].declaration == declaration)
            add_known_line(placer->profile, &lines, placer->lines.at[i]);
    LineExtent extent = extent_of(&lines);
    array_free(&lines);
    return extent;
}

static Id inlined_function(Placer *placer, Scope *scope) {
    Dwarf_Die *entry = &scope->entry;
    Id function = map_find(&placer->functions, scope->declaration);
    if (function != NONE) return function;
    char *name = name_of(placer, entry);
    bool is_bare =
        !has_position(placer, entry) && !entry_symbol(entry) && !entry_is_generated(entry);
    LineExtent extent = is_bare ? extent_of_copies(placer, scope->declaration) : (LineExtent){0};
    function = is_bare
                   ? bare_inlined_function(&placer->bare, name, extent, entry_declaration(entry).cu)
                   : described_function(placer, name, entry);
    free(name);
    if (is_bare && !extent.low) return function; /* another copy may have lines */
    return map_intern(&placer->functions, scope->declaration, function);
}

/* The symbols of Fortran, Ada and Pascal give way to the name in the source. A clone keeps its
 * suffix, but a nested procedure not its number. */
static char *called_name(Placer *placer, const Code *code, Dwarf_Die *entry) {
    if (code_lacks_symbol(code)) return name_of(placer, entry);
    const char *own = dwarf_diename(entry), *suffix = strchrnul(code->symbol, '.');
    if (!own || *own == '$' || !entry_scope_separator(entry)) return demangle(code->symbol);
    if (*suffix && isdigit((unsigned char)suffix[1])) suffix = strchrnul(suffix + 1, '.');
    char *plain = name_of(placer, entry);
    char *name = format_string("%s%s", plain, ends_with(plain, suffix) ? "" : suffix);
    free(plain);
    return name;
}

/* An assembler, or a build with line tables only, gives a function no position. */
static Id called_function(Placer *placer, const char *name, Dwarf_Die *entry, uint64_t address) {
    if (entry && (has_position(placer, entry) || entry_is_generated(entry)))
        return described_function(placer, name, entry);
    return bare_called_function(&placer->bare, name,
                                line_of(placer, debug_info_line(placer->info, entry, address)));
}

/* gcc gives a local function's entry no mangled name, so its inlined copies take the name of the
 * called one, if that ran. Hence every function is named before any inlined call. */
static void name_code(Placer *placer, Id id) {
    Profile *profile = placer->profile;
    Code *code = &profile->codes.at[id];
    Dwarf_Die entry;
    Id function;
    if (debug_info_function(placer->info, code->address, &entry)) {
        char *name = called_name(placer, code, &entry);
        bool clone = strstr(name, " [clone ") || (!entry_is_scoped(&entry) && strchr(name, '.'));
        function = called_function(placer, name, &entry, code->address);
        free(name);
        if (!clone)
            map_intern(&placer->functions, (uintptr_t)entry_declaration(&entry).addr, function);
        Language *language = &profile->objects.at[placer->object].language;
        if (entry_language(&entry) > *language) *language = entry_language(&entry);
    } else {
        if (!debug_info_line(placer->info, NULL, code->address).path && code->place_count) return;
        char *name = demangle(code->symbol);
        function = called_function(placer, name, NULL, code->address);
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
    for (ptrdiff_t next = 0;
         (next = debug_info_ranges(placer->info, entry, next, &base, &low, &high)) > 0;) {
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
            Id folded = map_find(&placer->folded_call_ids, (uintptr_t)entry.addr);
            Dwarf_Die meant = folded == NONE ? entry : placer->folded_calls.at[folded];
            array_push(&placer->scopes,
                       (Scope){.entry = meant,
                               .declaration = (uintptr_t)entry_declaration(&meant).addr,
                               .parent = scope,
                               .function = NONE,
                               .call_frame = NONE});
            find_inlined_calls(placer, &entry, inner, depth + 1);
        } else if (tag == DW_TAG_lexical_block || tag == DW_TAG_try_block ||
                   tag == DW_TAG_catch_block) {
            find_inlined_calls(placer, &entry, scope, depth + 1);
        } else if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
            count_variable_home(&placer->unit_homes.at[placer->unit], &entry);
        }
    } while (dwarf_siblingof(&entry, &entry) == 0);
}

static Id frame_in(Placer *placer, Id id, Id line) {
    Scope *scope = &placer->scopes.at[id];
    if (scope->function == NONE) {
        scope->function = inlined_function(placer, scope);
        scope->call_frame = frame_in(placer, scope->parent, scope->call_line);
    }
    /* A row with no line has the file of the row before it, which may be another function's. */
    const Function *function = &placer->profile->functions.at[scope->function];
    if (!placer->profile->lines.at[line].number &&
        (function->bare || function->somewhere != UNKNOWN_LINE))
        line = function->somewhere;
    return add_frame(placer->profile, scope->function, line, scope->call_frame);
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

static void find_lines(Placer *placer) {
    for (size_t i = 1; i < placer->scopes.count; i++) {
        Scope *scope = &placer->scopes.at[i];
        scope->call_line = line_of(placer, debug_info_position(placer->info, &scope->entry, true));
    }
    Dwarf_Die entry;
    placer->lines.count = 0;
    for (size_t i = 0; i < placer->offsets.count; i++) {
        uint64_t address = placer->address + placer->offsets.at[i];
        if (placer->folded) entry = *placer->folded;
        bool found = placer->folded || debug_info_function(placer->info, address, &entry);
        Id line = line_of(placer, debug_info_line(placer->info, found ? &entry : NULL, address));
        array_push(&placer->lines, line);
    }
}

static bool lies_between(Line line, Line first, Line last) {
    return line.file == first.file && line.file == last.file && first.number &&
           first.number <= line.number && line.number <= last.number;
}

/* LLVM may stretch the first inlined call back over the prologue, though the prologue's line is the
 * machine function's: it lies between that function's head and the call. */
static void reclaim_prologue(Placer *placer, Id function) {
    if (!placer->offsets.count || placer->offsets.at[0]) return;
    size_t end = 0;
    Id stretched = 0;
    for (; end < placer->lines.count && placer->lines.at[end] == placer->lines.at[0]; end++)
        if (!stretched) stretched = placer->innermost.at[end];
    if (!stretched) return;
    const Profile *profile = placer->profile;
    Line head = profile->lines.at[profile->functions.at[function].line],
         opening = profile->lines.at[placer->lines.at[0]], call = {0};
    if (!lies_between(opening, head, opening)) return;
    for (Id id = stretched; id; id = placer->scopes.at[id].parent) {
        Scope *scope = &placer->scopes.at[id];
        Dwarf_Die declaration = entry_declaration(&scope->entry);
        Id defined =
            line_of(placer, debug_info_definition(placer->info, &scope->entry, &declaration));
        /* A closure, or the function itself, may own the line. */
        if (defined == UNKNOWN_LINE || lies_between(profile->lines.at[defined], head, opening))
            return;
        call = profile->lines.at[scope->call_line];
    }
    if (!lies_between(opening, head, call)) return;
    for (size_t i = 0; i < end; i++) placer->innermost.at[i] = 0;
}

static void place_code(Placer *placer, Id id) {
    Profile *profile = placer->profile;
    Code *code = &profile->codes.at[id];
    placer->address = code->address;
    find_scopes(placer, code->function);
    find_lines(placer);
    reclaim_prologue(placer, code->function);
    code->first_place = profile->places.count;
    code->place_count = 0;
    for (size_t i = 0; i < placer->offsets.count; i++) {
        int64_t offset = placer->offsets.at[i];
        Id frame = frame_in(placer, placer->innermost.at[i], placer->lines.at[i]);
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

Placer *placer_new(Profile *profile, Id object, DebugInfo *info, Outlines *outlines,
                   OffsetFinder *find_offsets, void *data) {
    Placer *placer = allocate(1, sizeof *placer);
    *placer = (Placer){.profile = profile,
                       .object = object,
                       .info = info,
                       .find_offsets = find_offsets,
                       .data = data};
    placer->bare = (BareEntries){.profile = profile, .object = object, .outlines = outlines};
    return placer;
}

void placer_free(Placer *placer) {
    map_free_each(&placer->functions, &placer->files, &placer->unit_ids);
    free_each(placer->unit_homes.at, placer->offsets.at, placer->innermost.at, placer->lines.at,
              placer->scopes.at);
    bare_entries_free(&placer->bare);
    free(placer);
}

void place_from_dwarf(Placer *placer, const Ids *codes) {
    Profile *profile = placer->profile;
    const char *path = profile->objects.at[placer->object].path;
    for (size_t i = 0; i < codes->count; i++) {
        progress_show("Reading DWARF of", path, (int)(50 * i / codes->count));
        name_code(placer, codes->at[i]);
    }
    for (size_t i = 0; i < codes->count; i++) {
        if (!profile->codes.at[codes->at[i]].from_dwarf) continue;
        progress_show("Reading DWARF of", path, (int)(50 + 50 * i / codes->count));
        placer->find_offsets(placer->data, codes->at[i], &placer->offsets);
        place_code(placer, codes->at[i]);
    }
    array_each(code, codes) judge_optimisation(placer, &profile->codes.at[*code]);
}

/* Lists the inlined calls depth first, with an empty entry where each one ends. */
static void list_inlined_calls(Dwarf_Die *parent, Entries *calls, int depth) {
    Dwarf_Die entry;
    if (depth >= LIMIT_INLINE_DEPTH || dwarf_child(parent, &entry) != 0) return;
    do {
        bool is_call = dwarf_tag(&entry) == DW_TAG_inlined_subroutine;
        if (is_call) array_push(calls, entry);
        if (is_call || dwarf_tag(&entry) == DW_TAG_lexical_block)
            list_inlined_calls(&entry, calls, depth + 1);
        if (is_call) array_push(calls, (Dwarf_Die){0});
    } while (dwarf_siblingof(&entry, &entry) == 0);
}

/* lld keeps a folded function's lines, but not the addresses in its entries. So each of its inlined
 * calls borrows those of the kept function's, if the two trees have one shape. */
bool place_twin(Placer *placer, Id code, Id twin, Dwarf_Die *entry) {
    uint64_t address = placer->profile->codes.at[code].address;
    Dwarf_Die kept;
    if (!debug_info_function(placer->info, address, &kept) ||
        !debug_info_has_own_lines(placer->info, entry, &kept, address))
        return false;
    Entries kept_calls = {0}, *calls = &placer->folded_calls;
    list_inlined_calls(&kept, &kept_calls, 0);
    list_inlined_calls(entry, calls, 0);
    bool alike = kept_calls.count == calls->count;
    for (Id i = 0; alike && i < calls->count; i++) {
        alike = !kept_calls.at[i].addr == !calls->at[i].addr;
        map_put(&placer->folded_call_ids, (uintptr_t)kept_calls.at[i].addr, i);
    }
    if (alike) {
        placer->folded = entry;
        placer->find_offsets(placer->data, code, &placer->offsets);
        place_code(placer, twin);
        placer->folded = NULL;
    }
    array_free(&kept_calls);
    array_free(calls);
    map_free(&placer->folded_call_ids);
    return alike;
}
