// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/bounds.h"

#include "base/table.h"
#include "image/ranges.h"

#include <ctype.h>
#include <gelf.h>
#include <string.h>

struct Bounds {
    Dwfl_Module *module;
    GElf_Addr bias;
    ElfFile elf;
    RangeList ranges;
    Table wholes; // from the start of a part to the range of its function, or to its own
};

static ElfFile parse(Elf *elf) {
    size_t size = 0;
    const uint8_t *bytes = (const uint8_t *)elf_rawfile(elf, &size);
    return bytes ? elf_parse((Cursor){bytes, bytes + size}) : (ElfFile){0};
}

typedef struct {
    const char *name; // NULL unless it is defined
    GElf_Sym entry;
    Elf *file;
} Symbol;

static Symbol symbol_at(const Bounds *bounds, int index) {
    Symbol symbol = {0};
    GElf_Addr address = 0;
    GElf_Word section = SHN_UNDEF;
    const char *name = dwfl_module_getsym_info(bounds->module, index, &symbol.entry, &address,
                                               &section, &symbol.file, NULL);
    symbol.name = section == SHN_UNDEF ? NULL : name;
    symbol.entry.st_value = address - bounds->bias;
    return symbol;
}

Bounds *bounds_read(Dwfl_Module *module) {
    Bounds *bounds = host_allocate(sizeof *bounds);
    Elf *elf = module ? dwfl_module_getelf(module, &bounds->bias) : NULL;
    if (!elf) return bounds;
    bounds->module = module;
    bounds->elf = parse(elf);
    // libdw finds the symbols in a separate or embedded debug file, and with no section headers.
    ElfFile debug = {0};
    for (int i = 1, count = dwfl_module_getsymtab(module); i < count && !debug.bytes.at; i++) {
        Symbol symbol = symbol_at(bounds, i);
        if (symbol.name && symbol.file != elf)
            debug = parse(symbol.file);
        else if (symbol.name && !bounds->elf.section_count)
            ranges_add_symbol(&bounds->ranges, &bounds->elf, &symbol.entry, symbol.name);
    }
    ranges_complete(&bounds->ranges, &bounds->elf, &debug);
    return bounds;
}

void bounds_free(Bounds *bounds) {
    if (!bounds) return;
    LIST_RELEASE(bounds->ranges);
    table_release(&bounds->wholes);
    host_release(bounds, sizeof *bounds);
}

// The tool sees who jumps to a part. Here its name must tell, and the symbols are searched because
// the function may go by an alias. A numbered part is Clang's, which is called.
static Range *find_whole(const Bounds *bounds, Range *part, size_t length) {
    const char *last_dot = strrchr(part->name, '.');
    if (isdigit((unsigned char)last_dot[1]) && strstr(part->name, ".cold.")) return part;
    Range *whole = NULL;
    for (int i = 1, count = dwfl_module_getsymtab(bounds->module); i < count; i++) {
        Symbol symbol = symbol_at(bounds, i);
        if (!symbol.name || strncmp(symbol.name, part->name, length) != 0 || symbol.name[length])
            continue;
        Range *range = ranges_before(&bounds->ranges, symbol.entry.st_value);
        if (!range || range->start != symbol.entry.st_value) continue;
        if (whole && whole != range) return part;
        whole = range;
    }
    return whole ? whole : part;
}

static const Range *whole_of(Bounds *bounds, Range *part) {
    size_t length = range_whole_name_length(part);
    if (!length) return part;
    if (!table_get(&bounds->wholes, part->start, 0))
        table_put(&bounds->wholes, part->start, 0, find_whole(bounds, part, length));
    return table_get(&bounds->wholes, part->start, 0);
}

// The nearest known start in this hole between ranges; else its first label; else its own start.
static Range start_in_hole(const Bounds *bounds, const Range *before) {
    const Range *label = NULL;
    while (before && before->kind == RANGE_LABEL) {
        label = before;
        before = before == bounds->ranges.items ? NULL : before - 1;
    }
    if (before && before->kind == RANGE_START) return *before;
    if (label) return *label;
    return (Range){.start = before ? before->start + before->size : 0, .kind = RANGE_START};
}

FunctionBounds bounds_function(Bounds *bounds, uint64_t address) {
    Range *before = ranges_before(&bounds->ranges, address);
    bool inside = before && address - before->start < before->size;
    Range range = inside ? *whole_of(bounds, before) : start_in_hole(bounds, before);
    return (FunctionBounds){range.start, range.size ? range.start + range.size : 0,
                            range_is_stub(&range, elf_loaded_at(&bounds->elf, range.start)),
                            range.name};
}

const char *bounds_name(FunctionBounds function, const char *path) {
    return function_name_in(path, function.start, function.symbol);
}
