// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/bounds.h"

#include "util/text.h"

#include <dwarf.h>
#include <gelf.h>

// How every compiler writes addresses in .eh_frame.
enum { USUAL_ENCODING = DW_EH_PE_pcrel | DW_EH_PE_sdata4 };

static int64_t signed_word(const void *bytes) {
    int32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// Of several names for one address, the one that people know comes first: `read`, not `__read`.
static int by_start_and_name(const void *left, const void *right, void *unused) {
    (void)unused;
    const Extent *a = left, *b = right;
    if (a->start != b->start || !a->symbol) return ORDER(a->start, b->start);
    int order = ORDER(strspn(a->symbol, "_"), strspn(b->symbol, "_"));
    if (!order) order = ORDER(strcspn(a->symbol, "@"), strcspn(b->symbol, "@"));
    return order ? order : strcmp(a->symbol, b->symbol);
}

static void sort_extents(Extents *extents) {
    array_sort(extents, by_start_and_name, NULL);
    size_t kept = 0;
    array_each(extent, extents) {
        if (!kept || extents->at[kept - 1].start != extent->start) extents->at[kept++] = *extent;
    }
    extents->count = kept;
}

static void read_symbols(Bounds *bounds, Dwfl_Module *module, uint64_t bias) {
    int count = dwfl_module_getsymtab(module);
    for (int i = 1; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr address;
        GElf_Word section;
        const char *name =
            dwfl_module_getsym_info(module, i, &symbol, &address, &section, NULL, NULL);
        if (!name || !*name || section == SHN_UNDEF) continue;
        int type = GELF_ST_TYPE(symbol.st_info);
        if (type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) continue;
        Extents *extents = symbol.st_size ? &bounds->symbols : &bounds->labels;
        array_push(extents, (Extent){address - bias, address - bias + symbol.st_size, name, false});
    }
}

static void read_frames(Bounds *bounds, Elf *elf, Elf_Data *data, uint64_t address) {
    if (!data || !data->d_buf) return;
    const unsigned char *identity = (const unsigned char *)elf_getident(elf, NULL);
    Dwarf_CFI_Entry entry;
    for (Dwarf_Off at = 0, next; dwarf_next_cfi(identity, data, true, at, &next, &entry) == 0;
         at = next) {
        if (dwarf_cfi_cie_p(&entry) || entry.fde.end - entry.fde.start < 8) continue;
        uint64_t field = address + (entry.fde.start - (const uint8_t *)data->d_buf);
        uint64_t start = field + signed_word(entry.fde.start);
        int64_t size = signed_word(entry.fde.start + 4);
        if (size > 0) array_push(&bounds->frames, (Extent){.start = start, .end = start + size});
    }
}

static void read_sections(Bounds *bounds, Elf *elf) {
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0) return;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header)) continue;
        const char *name = elf_strptr(elf, names, header.sh_name);
        if (!name) continue;
        if (strcmp(name, ".eh_frame") == 0)
            read_frames(bounds, elf, elf_rawdata(section, NULL), header.sh_addr);
        if (starts_with(name, ".plt") || strcmp(name, ".iplt") == 0)
            array_push(&bounds->stubs,
                       (Extent){header.sh_addr, header.sh_addr + header.sh_size, NULL, true});
    }
}

// Without section headers, .eh_frame is found through .eh_frame_hdr, and ends with a zero.
static void read_segments(Bounds *bounds, Elf *elf) {
    size_t size;
    const unsigned char *image = (const unsigned char *)elf_rawfile(elf, &size);
    GElf_Phdr header;
    for (int i = 0; image && gelf_getphdr(elf, i, &header); i++) {
        if (header.p_type != PT_GNU_EH_FRAME || header.p_offset > size - 8) continue;
        if (image[header.p_offset + 1] != USUAL_ENCODING) continue;
        int64_t distance = 4 + signed_word(image + header.p_offset + 4);
        uint64_t offset = header.p_offset + distance;
        if (offset >= size) continue;
        Elf_Data *data = elf_getdata_rawchunk(elf, (int64_t)offset, size - offset, ELF_T_BYTE);
        read_frames(bounds, elf, data, header.p_vaddr + distance);
    }
}

Bounds bounds_read(Dwfl_Module *module) {
    Bounds bounds = {0};
    GElf_Addr bias;
    Elf *elf = module ? dwfl_module_getelf(module, &bias) : NULL;
    if (!elf) return bounds;
    read_symbols(&bounds, module, bias);
    read_sections(&bounds, elf);
    if (!bounds.frames.count) read_segments(&bounds, elf);
    sort_extents(&bounds.stubs);
    sort_extents(&bounds.symbols);
    sort_extents(&bounds.frames);
    sort_extents(&bounds.labels);
    return bounds;
}

void bounds_free(Bounds *bounds) {
    array_free(&bounds->stubs);
    array_free(&bounds->symbols);
    array_free(&bounds->frames);
    array_free(&bounds->labels);
}

// The last extent that starts at or before the address; empty where there is none.
static Extent preceding(const Extents *extents, uint64_t address) {
    size_t low = 0, high = extents->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (extents->at[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? extents->at[low - 1] : (Extent){0};
}

static Extent main_part(const Bounds *bounds, Extent part) {
    const char *suffix = strstr(part.symbol, ".cold");
    if (!suffix) return part;
    size_t length = suffix - part.symbol, matches = 0;
    Extent whole = part;
    array_each(other, &bounds->symbols) {
        if (strncmp(other->symbol, part.symbol, length) != 0 || other->symbol[length]) continue;
        whole = *other;
        matches++;
    }
    return matches == 1 ? whole : part;
}

Extent bounds_function(const Bounds *bounds, uint64_t address) {
    Extent stub = preceding(&bounds->stubs, address);
    if (address < stub.end) return stub;
    Extent symbol = preceding(&bounds->symbols, address);
    if (address < symbol.end) return main_part(bounds, symbol);

    Extent frame = preceding(&bounds->frames, address);
    if (address < frame.end) {
        Extent label = preceding(&bounds->labels, frame.start);
        if (label.start == frame.start) frame.symbol = label.symbol;
        return frame;
    }
    uint64_t known = symbol.end > frame.end ? symbol.end : frame.end;
    Extent label = preceding(&bounds->labels, address);
    return label.symbol && label.start >= known ? label : (Extent){.start = known};
}
