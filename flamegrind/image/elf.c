/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "image/elf.h"

#include "base/text.h"

static const void *table_at(Cursor bytes, uint64_t offset, uint64_t count, size_t item_size) {
    if (offset % 8 || count > cursor_left(bytes)) return NULL;
    return cursor_part(bytes, offset, count * item_size).at;
}

ElfFile elf_parse(Cursor bytes) {
    ElfFile elf = {.bytes = bytes};
    const Elf64_Ehdr *header = table_at(elf.bytes, 0, 1, sizeof *header);
    if (!header || !text_starts((const char *)header->e_ident, ELFMAG "\2")) return (ElfFile){0};

    elf.segments = table_at(elf.bytes, header->e_phoff, header->e_phnum, sizeof *elf.segments);
    if (elf.segments) elf.segment_count = header->e_phnum;
    const Elf64_Shdr *first = table_at(elf.bytes, header->e_shoff, 1, sizeof *first);
    if (!header->e_shoff || !first) return elf;

    uint64_t count = header->e_shnum ? header->e_shnum : first->sh_size;
    uint32_t names = header->e_shstrndx == SHN_XINDEX ? first->sh_link : header->e_shstrndx;
    elf.sections = table_at(elf.bytes, header->e_shoff, count, sizeof *elf.sections);
    if (elf.sections) elf.section_count = count;
    if (names < elf.section_count) elf.section_names = elf_contents(&elf, &elf.sections[names]);
    return elf;
}

const char *elf_section_name(const ElfFile *elf, const Elf64_Shdr *section) {
    return cursor_text_at(elf->section_names, section->sh_name);
}

const Elf64_Shdr *elf_section(const ElfFile *elf, const char *name) {
    for (size_t i = 0; i < elf->section_count; i++) {
        const Elf64_Shdr *section = &elf->sections[i];
        if (section->sh_type != SHT_NOBITS && text_equal(elf_section_name(elf, section), name))
            return section;
    }
    return NULL;
}

Cursor elf_contents(const ElfFile *elf, const Elf64_Shdr *section) {
    if (!section || section->sh_type == SHT_NOBITS) return (Cursor){0};
    return cursor_part(elf->bytes, section->sh_offset, section->sh_size);
}

Cursor elf_loaded_at(const ElfFile *elf, uint64_t address) {
    for (size_t i = 0; i < elf->segment_count; i++) {
        const Elf64_Phdr *segment = &elf->segments[i];
        uint64_t into = address - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && into < segment->p_filesz)
            return cursor_part(elf->bytes, segment->p_offset + into, segment->p_filesz - into);
    }
    return (Cursor){0};
}

static Cursor build_id_among(Cursor notes) {
    while (cursor_left(notes)) {
        uint64_t name_size = cursor_number(&notes, 4), size = cursor_number(&notes, 4);
        uint64_t type = cursor_number(&notes, 4);
        Cursor name = cursor_take(&notes, (name_size + 3) / 4 * 4);
        Cursor contents = cursor_take(&notes, (size + 3) / 4 * 4);
        if (type == NT_GNU_BUILD_ID && text_equal(cursor_text(&name), "GNU"))
            return cursor_part(contents, 0, size);
    }
    return (Cursor){0};
}

Cursor elf_build_id(const ElfFile *elf) {
    Cursor id = build_id_among(elf_contents(elf, elf_section(elf, ".note.gnu.build-id")));
    for (size_t i = 0; !id.at && i < elf->segment_count; i++) {
        const Elf64_Phdr *segment = &elf->segments[i];
        if (segment->p_type == PT_NOTE)
            id = build_id_among(cursor_part(elf->bytes, segment->p_offset, segment->p_filesz));
    }
    return id;
}
