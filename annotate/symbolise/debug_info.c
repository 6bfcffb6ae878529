/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/debug_info.h"

#include "symbolise/entries.h"
#include "symbolise/line_table.h"
#include "symbolise/package.h"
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

/* A unit in the binary, and the one that has its entries: itself, unless it is a skeleton. */
typedef struct {
    Dwarf_Die outer, inner;
    bool is_lost; /* its split unit was not found */
} Roots;

struct DebugInfo {
    DwarfFile file;
    Package *package;
    ARRAY(Roots) roots;
    Map root_ids; /* by either's unit */
    Ranges unit_ranges;
    ARRAY(Unit) units;
    ARRAY(UnitLines) tables;
    Map unit_ids, table_ids, path_ids;
    Strings paths;
    Arena arena;
    bool lacks_split;
};

ptrdiff_t debug_info_ranges(const DebugInfo *info, Dwarf_Die *entry, ptrdiff_t next,
                            Dwarf_Addr *base, Dwarf_Addr *low, Dwarf_Addr *high) {
    return package_ranges(info->package, entry, next, base, low, high);
}

/* A linker leaves address 0, 1, -1 or -2 in the entries of code that it dropped. */
static void add_ranges(const DebugInfo *info, Ranges *ranges, Dwarf_Die *entry) {
    Dwarf_Addr base, low, high;
    for (ptrdiff_t next = 0; (next = debug_info_ranges(info, entry, next, &base, &low, &high)) > 0;)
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
DebugInfo *debug_info_open(const BinaryFiles *files) {
    if (!files->debug_path) return NULL;
    DebugInfo *info = allocate(1, sizeof *info);
    info->file = dwarf_file_open(files->debug_path);
    if (!info->file.dwarf) {
        debug_info_close(info);
        return NULL;
    }
    Dwarf_Die entry;
    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(info->file.dwarf, unit, &unit, NULL, NULL, &entry, NULL) == 0;)
        if (entry.addr) add_ranges(info, &info->unit_ranges, &entry);
    array_sort(&info->unit_ranges, by_address, NULL);
    if (files->package_path) info->package = package_open(files->package_path, &info->file);
    return info;
}

void debug_info_close(DebugInfo *info) {
    array_each(unit, &info->units) {
        array_free(&unit->functions);
        array_free(&unit->scopes);
    }
    array_each(table, &info->tables) unit_lines_free(table);
    array_free(&info->tables);
    array_free(&info->units);
    array_free(&info->unit_ranges);
    array_free(&info->paths);
    array_free(&info->roots);
    if (info->package) package_close(info->package);
    map_free_each(&info->root_ids, &info->unit_ids, &info->table_ids, &info->path_ids);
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

static void index_children(DebugInfo *info, Unit *unit, Dwarf_Die *parent, Id scope,
                           const char *end, int depth) {
    Dwarf_Die entry, next;
    if (depth > DEEPEST_NESTING || dwarf_child(parent, &entry) != 0) return;
    for (bool more = true; more; entry = next) {
        more = dwarf_siblingof(&entry, &next) == 0;
        int tag = dwarf_tag(&entry);
        if (!holds_declarations(tag)) continue;
        if (tag == DW_TAG_subprogram && dwarf_hasattr(&entry, DW_AT_declaration)) continue;
        if (tag == DW_TAG_subprogram) add_ranges(info, &unit->functions, &entry);
        Scope inner = {entry, more ? next.addr : end, scope};
        array_push(&unit->scopes, inner);
        index_children(info, unit, &entry, unit->scopes.count - 1, inner.end, depth + 1);
    }
}

static Unit *unit_of(DebugInfo *info, Dwarf_Die *entry) {
    Id fresh = info->units.count, id = map_intern(&info->unit_ids, (uintptr_t)entry->cu, fresh);
    if (id == fresh) {
        Unit unit = {0};
        Dwarf_Die root;
        if (dwarf_diecu(entry, &root, NULL, NULL))
            index_children(info, &unit, &root, NONE, NULL, 0);
        array_sort(&unit.functions, by_address, NULL);
        array_push(&info->units, unit);
    }
    return &info->units.at[id];
}

/* The root of the entries of a unit in the binary. */
static Dwarf_Die inner_root(DebugInfo *info, Dwarf_Die *outer) {
    Id fresh = info->roots.count, id = map_intern(&info->root_ids, (uintptr_t)outer->cu, fresh);
    if (id != fresh) return info->roots.at[id].inner;
    Dwarf_Die split = {0};
    uint8_t type = 0;
    dwarf_cu_info(outer->cu, NULL, &type, NULL, NULL, NULL, NULL, NULL);
    bool found =
        type == DW_UT_skeleton &&
        ((info->package && package_unit(info->package, outer, &split)) ||
         (dwarf_cu_info(outer->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL) == 0 && split.addr));
    if (found) map_put(&info->root_ids, (uintptr_t)split.cu, id);
    array_push(&info->roots,
               (Roots){*outer, found ? split : *outer, type == DW_UT_skeleton && !found});
    return info->roots.at[id].inner;
}

bool debug_info_function(DebugInfo *info, uint64_t address, Dwarf_Die *function) {
    Range *range = range_at(&info->unit_ranges, address);
    if (!range) return false;
    Dwarf_Die root = inner_root(info, &range->entry);
    info->lacks_split |= info->roots.at[map_find(&info->root_ids, (uintptr_t)root.cu)].is_lost;
    range = range_at(&unit_of(info, &root)->functions, address);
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

/* The root of the unit with an entry's lines and files: for a split unit, its skeleton. */
static bool unit_with_lines(const DebugInfo *info, Dwarf_CU *of, Dwarf_Die *unit,
                            Dwarf_Half *version) {
    if (dwarf_cu_info(of, version, NULL, unit, NULL, NULL, NULL, NULL)) return false;
    Id id = map_find(&info->root_ids, (uintptr_t)of);
    if (id != NONE) *unit = info->roots.at[id].outer;
    return true;
}

static const char *file_numbered(DebugInfo *info, Dwarf_Die *unit, uint64_t index) {
    Dwarf_Files *files;
    size_t count;
    if (dwarf_getsrcfiles(unit, &files, &count) || index >= count) return NULL;
    return whole_path(info, unit, dwarf_filesrc(files, index, NULL, NULL));
}

static const UnitLines *lines_of(DebugInfo *info, Dwarf_Die *unit) {
    Id fresh = info->tables.count, id = map_intern(&info->table_ids, (uintptr_t)unit->cu, fresh);
    if (id == fresh) {
        UnitLines lines = {0};
        Dwarf_Attribute attribute;
        Dwarf_Word offset;
        Elf_Data *section = dwarf_file_section(&info->file, "line");
        if (section && dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &offset) == 0)
            lines = unit_lines_read(section->d_buf, section->d_size, offset);
        array_push(&info->tables, lines);
    }
    return &info->tables.at[id];
}

/* A function's own sequence is the one that starts soonest after its declaration. */
static const Sequence *sequence_of(DebugInfo *info, Dwarf_Die *unit, Dwarf_Die *function,
                                   const Sequence *sequences, size_t count) {
    const UnitLines *lines = lines_of(info, unit);
    SourceLine declared = debug_info_position(info, function, false);
    const Sequence *best = sequences;
    uint32_t best_line = UINT32_MAX;
    for (size_t i = 0; declared.path && i < count; i++) {
        const TableRow *first = &lines->rows.at[sequences[i].first_row];
        const char *path = file_numbered(info, unit, first->file);
        if (!path || strcmp(path, declared.path) != 0 || first->line < declared.number ||
            first->line >= best_line)
            continue;
        best = &sequences[i];
        best_line = first->line;
    }
    return best;
}

/* NULL where the unit has no rows for the address. */
static const Sequence *sequence_at(DebugInfo *info, Dwarf_Die *unit, Dwarf_Die *function,
                                   uint64_t address) {
    const Sequence *first = NULL;
    size_t count = unit_lines_sequences(lines_of(info, unit), address, &first);
    return count > 1 && function ? sequence_of(info, unit, function, first, count) : first;
}

SourceLine debug_info_line(DebugInfo *info, Dwarf_Die *function, uint64_t address) {
    Range *range = function ? NULL : range_at(&info->unit_ranges, address);
    Dwarf_Die unit;
    if (!function && !range) return (SourceLine){0};
    if (!unit_with_lines(info, function ? function->cu : range->entry.cu, &unit, NULL))
        return (SourceLine){0};
    const Sequence *sequence = sequence_at(info, &unit, function, address);
    if (!sequence) return (SourceLine){0};
    const TableRow *row = unit_lines_row(lines_of(info, &unit), sequence, address);
    return (SourceLine){file_numbered(info, &unit, row->file), row->line};
}

bool debug_info_has_own_lines(DebugInfo *info, Dwarf_Die *function, Dwarf_Die *kept,
                              uint64_t address) {
    Dwarf_Die unit;
    if (!unit_with_lines(info, function->cu, &unit, NULL)) return false;
    const Sequence *own = sequence_at(info, &unit, function, address);
    return own && (function->cu != kept->cu || own != sequence_at(info, &unit, kept, address));
}

/* An entry that had code is better than one that only stands for inlined copies. */
static bool find_in_unit(DebugInfo *info, Dwarf_Die *outer, const char *symbol,
                         Dwarf_Die *function) {
    Dwarf_Die root = inner_root(info, outer);
    Unit *unit = unit_of(info, &root);
    bool found = false;
    array_each(scope, &unit->scopes) {
        Dwarf_Die *entry = &scope->entry;
        if (dwarf_tag(entry) != DW_TAG_subprogram || !entry_has_symbol(entry, symbol)) continue;
        if (!found || dwarf_hasattr(entry, DW_AT_low_pc) || dwarf_hasattr(entry, DW_AT_ranges))
            *function = *entry;
        found = true;
    }
    return found;
}

/* Other units may have static functions of the same name, but those have no lines for the address.
 */
bool debug_info_folded(DebugInfo *info, const char *symbol, uint64_t address, Dwarf_Die *function) {
    Range *range = range_at(&info->unit_ranges, address);
    if (range && find_in_unit(info, &range->entry, symbol, function)) return true;
    Dwarf_Die root;
    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(info->file.dwarf, unit, &unit, NULL, NULL, &root, NULL) == 0;)
        if (root.addr && sequence_at(info, &root, NULL, address) &&
            find_in_unit(info, &root, symbol, function))
            return true;
    return false;
}

/* Not dwarf_decl_file(), which before 0.189 refuses DWARF 5's file 0. */
SourceLine debug_info_position(DebugInfo *info, Dwarf_Die *entry, bool of_call) {
    Dwarf_Attribute file, line;
    Dwarf_Word index, number = 0;
    Dwarf_Die unit;
    Dwarf_Half version;
    dwarf_formudata(dwarf_attr_integrate(entry, of_call ? DW_AT_call_line : DW_AT_decl_line, &line),
                    &number);
    if (dwarf_formudata(
            dwarf_attr_integrate(entry, of_call ? DW_AT_call_file : DW_AT_decl_file, &file),
            &index) ||
        !unit_with_lines(info, file.cu, &unit, &version) || (!index && version < 5))
        return (SourceLine){0};
    return (SourceLine){file_numbered(info, &unit, index), number};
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

char *debug_info_qualified_name(DebugInfo *info, Dwarf_Die *declaration, const char *separator) {
    const char *own = dwarf_diename(declaration);
    char *name = copy_string(own ? own : "???");
    Unit *unit = unit_of(info, declaration);
    for (Id id = scope_around(unit, declaration); id != NONE; id = unit->scopes.at[id].parent) {
        const char *outer = scope_name(&unit->scopes.at[id].entry, name);
        if (!outer) continue;
        char *longer = format_string("%s%s%s", starts_with(outer, "<lambda") ? "{lambda}" : outer,
                                     separator, name);
        free(name);
        name = longer;
    }
    return name;
}
