/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Function bounds from .eh_frame, which stripping leaves in place. */
#include "image/ranges.h"

enum { ENCODING_FORMAT = 0x0f, ENCODING_PC_RELATIVE = 0x10, ENCODING_OMITTED = 0xff };
enum { CFA_DEF_CFA = 0x0c, CFA_DEF_CFA_EXPRESSION = 0x0f };

typedef struct Frames {
    Cursor bytes;
    uint64_t address;
} Frames;

/* What a common entry says about how to read the entries that use it. */
typedef struct Common {
    const uint8_t *place;
    uint8_t encoding;
    bool has_extras;
} Common;

static uint64_t read_encoded(Cursor *cursor, unsigned encoding) {
    switch (encoding & ENCODING_FORMAT) {
    case 0x1:
        return cursor_unsigned(cursor);
    case 0x2:
        return cursor_number(cursor, 2);
    case 0x3:
        return cursor_number(cursor, 4);
    case 0x9:
        return cursor_varying(cursor, true);
    case 0xa:
        return (uint64_t)(int16_t)cursor_number(cursor, 2);
    case 0xb:
        return (uint64_t)(int32_t)cursor_number(cursor, 4);
    default:
        return cursor_number(cursor, 8);
    }
}

static uint64_t read_address(const Frames *frames, Cursor *cursor, unsigned encoding) {
    uint64_t here = frames->address + (uint64_t)(cursor->at - frames->bytes.at);
    return read_encoded(cursor, encoding) + (encoding & ENCODING_PC_RELATIVE ? here : 0);
}

static Common read_common(Cursor rest) {
    Common common = {.place = rest.at};
    unsigned offset_size;
    Cursor entry = cursor_unit(&rest, &offset_size);
    cursor_take(&entry, 4);
    uint8_t version = cursor_byte(&entry);
    const char *features = cursor_text(&entry);
    common.has_extras = *features == 'z';
    if (!common.has_extras) return common;

    cursor_unsigned(&entry); /* code alignment */
    cursor_unsigned(&entry); /* data alignment */
    if (version == 1)        /* return address column */
        cursor_byte(&entry);
    else
        cursor_unsigned(&entry);
    cursor_unsigned(&entry); /* size of the extras */
    for (; *features; features++) {
        if (*features == 'R') common.encoding = cursor_byte(&entry);
        if (*features == 'L') cursor_byte(&entry);
        if (*features == 'P') read_encoded(&entry, cursor_byte(&entry));
    }
    return common;
}

/* With no section headers, the table's index says where it is. */
static Frames find_frames(const ElfFile *elf) {
    const Elf64_Shdr *section = elf_section(elf, ".eh_frame");
    if (section) return (Frames){elf_contents(elf, section), section->sh_addr};
    for (size_t i = 0; i < elf->segment_count; i++) {
        if (elf->segments[i].p_type != PT_GNU_EH_FRAME) continue;
        Frames index = {elf_loaded_at(elf, elf->segments[i].p_vaddr), elf->segments[i].p_vaddr};
        Cursor cursor = index.bytes;
        unsigned encoding = cursor_number(&cursor, 4) >> 8 & 0xff;
        if (encoding == ENCODING_OMITTED) break;
        uint64_t address = read_address(&index, &cursor, encoding);
        return (Frames){elf_loaded_at(elf, address), address};
    }
    return (Frames){0};
}

void ranges_from_unwind_table(RangeList *ranges, const ElfFile *elf) {
    Frames frames = find_frames(elf);
    Common common = {0};
    unsigned offset_size;
    for (Cursor rest = frames.bytes, entry; (entry = cursor_unit(&rest, &offset_size)).at;) {
        uint64_t here = (uint64_t)(entry.at - frames.bytes.at), back = cursor_number(&entry, 4);
        if (!back) continue;
        Cursor common_entry = cursor_from(frames.bytes, here - back);
        if (common_entry.at != common.place) common = read_common(common_entry);

        uint64_t start = read_address(&frames, &entry, common.encoding);
        uint32_t size = (uint32_t)read_encoded(&entry, common.encoding);
        if (common.has_extras) cursor_take(&entry, cursor_unsigned(&entry));
        uint8_t first_rule = cursor_byte(&entry);
        bool has_frame = first_rule >= CFA_DEF_CFA && first_rule <= CFA_DEF_CFA_EXPRESSION;
        if (size)
            *LIST_ADD(*ranges) = (Range){
                .start = start, .size = size, .kind = has_frame ? RANGE_UNWIND_PART : RANGE_UNWIND};
    }
}
