/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "image/ranges.h"

#include "base/text.h"
#include "cpu/cpu.h"

/* Between functions that the tables do describe lies only padding, which is shorter than this. */
enum { SMALLEST_HOLE = 64 };

static void add_stubs(RangeList *ranges, const ElfFile *elf, const Elf64_Shdr *section) {
    Cursor code = elf_contents(elf, section);
    uint32_t size;
    for (uint64_t at = 0; at < cursor_left(code); at += size) {
        size = cpu_plt_entry_size(code, at);
        bool is_header = at == 0 && cpu_is_plt_header(code);
        *LIST_ADD(*ranges) = (Range){.start = section->sh_addr + at,
                                     .size = size,
                                     .kind = is_header ? RANGE_PLT_HEADER : RANGE_PLT};
    }
}

static bool is_code_symbol(const ElfFile *elf, const Elf64_Sym *symbol) {
    unsigned type = ELF64_ST_TYPE(symbol->st_info);
    if (symbol->st_shndx == SHN_UNDEF || !symbol->st_name) return false;
    if (type == STT_FUNC || type == STT_GNU_IFUNC) return true;
    return type == STT_NOTYPE && symbol->st_shndx < elf->section_count &&
           (elf->sections[symbol->st_shndx].sh_flags & SHF_EXECINSTR);
}

void ranges_add_symbol(RangeList *ranges, const ElfFile *elf, const Elf64_Sym *symbol,
                       const char *name) {
    if (!is_code_symbol(elf, symbol)) return;
    SymbolRole role = cpu_symbol_role(name);
    if (role == SYMBOL_MAPPING) return;
    RangeKind sized = role == SYMBOL_STUB ? RANGE_PLT : RANGE_SYMBOL;
    bool is_label = symbol->st_info == ELF64_ST_INFO(STB_LOCAL, STT_NOTYPE);
    RangeKind unsized = is_label ? RANGE_LABEL : RANGE_START;
    *LIST_ADD(*ranges) = (Range){.start = symbol->st_value,
                                 .name = name,
                                 .size = (uint32_t)symbol->st_size,
                                 .kind = symbol->st_size ? sized : unsized};
}

static void add_symbols(RangeList *ranges, const ElfFile *elf, const char *table_name) {
    const Elf64_Shdr *table = elf_section(elf, table_name);
    if (!table || table->sh_link >= elf->section_count || table->sh_offset % 8) return;
    Cursor symbols = elf_contents(elf, table);
    Cursor names = elf_contents(elf, &elf->sections[table->sh_link]);
    if (!names.at || names.end[-1]) return;

    for (const Elf64_Sym *symbol;
         (symbol = (const void *)cursor_take(&symbols, sizeof *symbol).at);) {
        if (symbol->st_name < cursor_left(names))
            ranges_add_symbol(ranges, elf, symbol, (const char *)names.at + symbol->st_name);
    }
}

/* Of several names for one function, the shortest is the one that people know. */
static bool is_better_name(const char *name, const char *rival) {
    if (!name || !rival) return name != NULL;
    size_t length = text_span(name, '@'), rival_length = text_span(rival, '@');
    return length != rival_length ? length < rival_length : text_compare(name, rival) < 0;
}

static void merge_twins(Range *kept, const Range *other) {
    bool has_symbol = kept->kind == RANGE_SYMBOL, other_has_symbol = other->kind == RANGE_SYMBOL;
    if (has_symbol != other_has_symbol ? other_has_symbol : is_better_name(other->name, kept->name))
        kept->name = other->name;
    if (other->kind < kept->kind || (other->kind == kept->kind && other->size > kept->size)) {
        kept->kind = other->kind;
        kept->size = other->size;
    }
}

static void make_disjoint(RangeList *ranges) {
    LIST_SORT(*ranges);
    size_t count = 0;
    for (size_t i = 0; i < ranges->count; i++) {
        Range range = ranges->items[i], *last = count ? &ranges->items[count - 1] : NULL;
        uint64_t into = last ? range.start - last->start : 0;
        if (last && into == 0) {
            merge_twins(last, &range);
        } else if (!last || into >= last->size) {
            ranges->items[count++] = range;
        } else if (last->kind > RANGE_SYMBOL && range.kind <= RANGE_SYMBOL) {
            last->size = (uint32_t)into;
            ranges->items[count++] = range;
        } else if (into == 1 && !last->name) {
            last->name = range.name; /* a signal trampoline's unwind entry starts a byte early */
        }
    }
    ranges->count = count;
}

static void add_call_targets(RangeList *ranges, const ElfFile *elf, uint64_t start, uint64_t end) {
    Cursor code = cursor_part(elf_loaded_at(elf, start), 0, end - start);
    for (uint64_t at = 0, target; at < cursor_left(code); at++)
        if (cpu_looks_like_call(cursor_from(code, at), start + at, &target) &&
            elf_loaded_at(elf, target).at)
            *LIST_ADD(*ranges) = (Range){.start = target, .kind = RANGE_START};
}

/* A false target is harmless unless something jumps to that very address. */
static void scan_holes(RangeList *ranges, size_t known, const ElfFile *elf, uint64_t start,
                       uint64_t end) {
    for (size_t i = 0; i <= known && start < end; i++) {
        Range range = i < known ? ranges->items[i] : (Range){.start = end, .size = 1};
        if (!range.size || range.start + range.size <= start) continue;
        uint64_t hole_end = range.start < end ? range.start : end;
        bool has_label = i && !ranges->items[i - 1].size && ranges->items[i - 1].start >= start;
        if (hole_end > start && (has_label || hole_end - start >= SMALLEST_HOLE))
            add_call_targets(ranges, elf, start, hole_end);
        start = range.start + range.size;
    }
}

void ranges_complete(RangeList *ranges, const ElfFile *elf, const ElfFile *debug) {
    static const char *const plt_names[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};
    for (size_t i = 0; i < COUNT_OF(plt_names); i++)
        add_stubs(ranges, elf, elf_section(elf, plt_names[i]));
    add_symbols(ranges, elf_section(elf, ".symtab") ? elf : debug, ".symtab");
    add_symbols(ranges, elf, ".dynsym");
    ranges_from_unwind_table(ranges, elf);
    make_disjoint(ranges);

    size_t known = ranges->count;
    for (size_t i = 0; i < elf->section_count; i++) {
        const Elf64_Shdr *code = &elf->sections[i];
        if (code->sh_flags & SHF_EXECINSTR)
            scan_holes(ranges, known, elf, code->sh_addr, code->sh_addr + code->sh_size);
    }
    if (ranges->count > known) make_disjoint(ranges);
}

RangeList ranges_read(const ElfFile *elf, const ElfFile *debug) {
    RangeList ranges = {0};
    ranges_complete(&ranges, elf, debug);
    return ranges;
}

Range *ranges_before(const RangeList *ranges, uint64_t address) {
    size_t rank = LIST_RANK(*ranges, address);
    return rank ? &ranges->items[rank - 1] : NULL;
}

size_t range_whole_name_length(const Range *range) {
    if (!range->name) return 0;
    const char *suffix = text_find(range->name, ".cold");
    if (!suffix) suffix = text_find(range->name, ".__part.");
    return suffix ? (size_t)(suffix - range->name) : 0;
}

bool range_is_stub(const Range *range, Cursor code) {
    return (range && range->kind <= RANGE_PLT_HEADER) || cpu_is_thunk(code);
}

const char *function_name_in(const char *path, uint64_t address, const char *symbol) {
    static LIST(char) name;
    name.count = 0;
    if (symbol) {
        for (; *symbol && *symbol != '@'; symbol++) *LIST_ADD(name) = *symbol;
    } else {
        for (const char *at = path; *at; at++) {
            *LIST_ADD(name) = *at;
            if (*at == '/') name.count = 0;
        }
        for (const char *at = "+0x"; *at; at++) *LIST_ADD(name) = *at;
        for (int shift = (63 - __builtin_clzll(address | 1)) / 4 * 4; shift >= 0; shift -= 4)
            *LIST_ADD(name) = hex_digit(address >> shift);
    }
    *LIST_ADD(name) = '\0';
    return name.items;
}
