/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/debug_info.h"

#include "util/path.h"
#include "util/search.h"
#include "util/text.h"

#include <dwarf.h>

enum { DEEPEST_NESTING = 200 };

typedef struct {
    uint64_t low, high;
    Dwarf_Die entry;
} Range;

typedef ARRAY(Range) Ranges;

/* An entry that may hold declarations. Its children's bytes lie between its own and `end`. */
typedef struct {
    Dwarf_Die entry;
    const char *end;
    Id parent;
} Scope;

typedef struct {
    Ranges functions;
    ARRAY(Scope) scopes;
} Unit;

struct DebugInfo {
    DwarfFile file;
    Ranges unit_ranges;
    ARRAY(Unit) units;
    Map unit_ids, path_ids;
    Strings paths;
    Arena arena;
    bool lacks_split;
};

/* A linker leaves address 0 or 1 in the entries of code that it dropped. */
static void add_ranges(Ranges *ranges, Dwarf_Die *entry) {
    Dwarf_Addr base, low, high;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &low, &high)) > 0;)
        if (low > 1 && low < high) array_push(ranges, (Range){low, high, *entry});
}

static int by_address(const void *a, const void *b, void *unused) {
    (void)unused;
    const Range *left = a, *right = b;
    /* Of the copies that a linker merged, the one that it kept comes first, and so must sort last.
     */
    if (left->low == right->low)
        return ORDER((uintptr_t)right->entry.addr, (uintptr_t)left->entry.addr);
    return ORDER(left->low, right->low);
}

static Range *range_at(const Ranges *ranges, uint64_t address) {
    size_t begun = array_rank(range, ranges, range->low <= address);
    return begun && address < ranges->at[begun - 1].high ? &ranges->at[begun - 1] : NULL;
}

/* The units' own ranges are used, since clang writes no .debug_aranges. */
DebugInfo *debug_info_open(const char *path) {
    DebugInfo *info = allocate(1, sizeof *info);
    info->file = dwarf_file_open(path);
    if (!info->file.dwarf) {
        debug_info_close(info);
        return NULL;
    }
    Dwarf_Die entry;
    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(info->file.dwarf, unit, &unit, NULL, NULL, &entry, NULL) == 0;)
        if (entry.addr) add_ranges(&info->unit_ranges, &entry);
    array_sort(&info->unit_ranges, by_address, NULL);
    return info;
}

void debug_info_close(DebugInfo *info) {
    array_each(unit, &info->units) {
        array_free(&unit->functions);
        array_free(&unit->scopes);
    }
    array_free(&info->units);
    array_free(&info->unit_ranges);
    array_free(&info->paths);
    map_free(&info->unit_ids);
    map_free(&info->path_ids);
    arena_free(&info->arena);
    dwarf_file_close(&info->file);
    free(info);
}

bool debug_info_lacks_split(const DebugInfo *info) {
    return info->lacks_split;
}

static bool holds_declarations(int tag) {
    return tag == DW_TAG_namespace || tag == DW_TAG_structure_type || tag == DW_TAG_class_type ||
           tag == DW_TAG_union_type || tag == DW_TAG_subprogram || tag == DW_TAG_module ||
           tag == DW_TAG_lexical_block;
}

static void index_children(Unit *unit, Dwarf_Die *parent, Id scope, const char *end, int depth) {
    Dwarf_Die entry, next;
    if (depth > DEEPEST_NESTING || dwarf_child(parent, &entry) != 0) return;
    for (bool more = true; more; entry = next) {
        more = dwarf_siblingof(&entry, &next) == 0;
        int tag = dwarf_tag(&entry);
        if (!holds_declarations(tag)) continue;
        if (tag == DW_TAG_subprogram && dwarf_hasattr(&entry, DW_AT_declaration)) continue;
        if (tag == DW_TAG_subprogram) add_ranges(&unit->functions, &entry);
        Scope inner = {entry, more ? next.addr : end, scope};
        array_push(&unit->scopes, inner);
        index_children(unit, &entry, unit->scopes.count - 1, inner.end, depth + 1);
    }
}

static Unit *unit_of(DebugInfo *info, Dwarf_Die *entry) {
    Id fresh = info->units.count, id = map_intern(&info->unit_ids, (uintptr_t)entry->cu, fresh);
    if (id == fresh) {
        Unit unit = {0};
        Dwarf_Die root;
        if (dwarf_diecu(entry, &root, NULL, NULL)) index_children(&unit, &root, NONE, NULL, 0);
        array_sort(&unit.functions, by_address, NULL);
        array_push(&info->units, unit);
    }
    return &info->units.at[id];
}

bool debug_info_function(DebugInfo *info, uint64_t address, Dwarf_Die *function) {
    Range *range = range_at(&info->unit_ranges, address);
    if (!range) return false;
    Dwarf_Die split = {0};
    uint8_t type = 0;
    dwarf_cu_info(range->entry.cu, NULL, &type, NULL, &split, NULL, NULL, NULL);
    bool is_split = type == DW_UT_skeleton;
    if (is_split && !split.addr) info->lacks_split = true;
    range = range_at(&unit_of(info, is_split && split.addr ? &split : &range->entry)->functions,
                     address);
    if (range) *function = range->entry;
    return range;
}

/* libdw leaves a relative path as it is where the line table's own directory is relative. */
static const char *whole_path(DebugInfo *info, Dwarf_Die *unit, const char *path) {
    if (!path || *path == '/') return path;
    Id fresh = info->paths.count, id = map_intern(&info->path_ids, (uintptr_t)path, fresh);
    if (id == fresh) {
        Dwarf_Attribute attribute;
        const char *directory =
            dwarf_formstring(dwarf_attr_integrate(unit, DW_AT_comp_dir, &attribute));
        bool joined = !directory || !*directory || path_inside(path, directory);
        array_push(&info->paths,
                   joined ? path : arena_format(&info->arena, "%s/%s", directory, path));
    }
    return info->paths.at[id];
}

SourceLine debug_info_line(DebugInfo *info, uint64_t address) {
    Range *range = range_at(&info->unit_ranges, address);
    Dwarf_Line *line = range ? dwarf_getsrc_die(&range->entry, address) : NULL;
    int number = 0;
    if (!line || dwarf_lineno(line, &number)) return (SourceLine){0};
    return (SourceLine){whole_path(info, &range->entry, dwarf_linesrc(line, NULL, NULL)), number};
}

/* Not dwarf_decl_file(), which before 0.189 refuses DWARF 5's file 0. */
SourceLine debug_info_position(DebugInfo *info, Dwarf_Die *entry, bool of_call) {
    Dwarf_Attribute file, line;
    Dwarf_Word index, number = 0;
    Dwarf_Die unit, other = {0};
    Dwarf_Half version;
    uint8_t type;
    Dwarf_Files *files;
    size_t count;
    dwarf_formudata(dwarf_attr_integrate(entry, of_call ? DW_AT_call_line : DW_AT_decl_line, &line),
                    &number);
    if (dwarf_formudata(
            dwarf_attr_integrate(entry, of_call ? DW_AT_call_file : DW_AT_decl_file, &file),
            &index) ||
        dwarf_cu_info(file.cu, &version, &type, &unit, &other, NULL, NULL, NULL))
        return (SourceLine){0};
    if (type == DW_UT_split_compile && other.addr) unit = other;
    if ((!index && version < 5) || dwarf_getsrcfiles(&unit, &files, &count) || index >= count)
        return (SourceLine){0};
    return (SourceLine){whole_path(info, &unit, dwarf_filesrc(files, index, NULL, NULL)), number};
}

static Id scope_around(const Unit *unit, const Dwarf_Die *entry) {
    Id scope =
        array_rank(other, &unit->scopes, (char *)other->entry.addr < (char *)entry->addr) - 1;
    while (scope != NONE && unit->scopes.at[scope].end &&
           unit->scopes.at[scope].end <= (char *)entry->addr)
        scope = unit->scopes.at[scope].parent;
    return scope;
}

SourceLine debug_info_definition(DebugInfo *info, Dwarf_Die *entry, Dwarf_Die *declaration) {
    SourceLine line = debug_info_position(info, entry, false);
    if (line.path) return line;
    Unit *unit = unit_of(info, declaration);
    for (Id id = scope_around(unit, declaration); id != NONE && !line.path;
         id = unit->scopes.at[id].parent)
        line = debug_info_position(info, &unit->scopes.at[id].entry, false);
    return line;
}

static const char *scope_name(Dwarf_Die *scope, const char *inner) {
    const char *name = dwarf_diename(scope);
    int tag = dwarf_tag(scope);
    if (name || tag == DW_TAG_lexical_block) return name;
    if (tag == DW_TAG_namespace) return "(anonymous namespace)";
    return starts_with(inner, "operator()") ? "{lambda}" : "{unnamed}";
}

char *debug_info_qualified_name(DebugInfo *info, Dwarf_Die *declaration) {
    const char *own = dwarf_diename(declaration);
    char *name = copy_string(own ? own : "???");
    Unit *unit = unit_of(info, declaration);
    for (Id id = scope_around(unit, declaration); id != NONE; id = unit->scopes.at[id].parent) {
        const char *outer = scope_name(&unit->scopes.at[id].entry, name);
        if (!outer) continue;
        char *longer =
            format_string("%s::%s", starts_with(outer, "<lambda") ? "{lambda}" : outer, name);
        free(name);
        name = longer;
    }
    return name;
}
