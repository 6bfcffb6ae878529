/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The part of elf.h that needs the host: opening files, finding debug files, and inflating. */
#include "image/elf.h"

#include "base/text.h"

enum { LONGEST_PATH = 4096, LARGEST_INFLATION = 4096 };

const char *private_debug_root;

ElfFile elf_open(const char *path) {
    return elf_parse(host_map_file(path));
}

typedef struct Path {
    char text[LONGEST_PATH];
    size_t length;
} Path;

static void append(Path *path, const char *text, size_t length) {
    for (size_t i = 0; i < length && text[i] && path->length + 1 < sizeof path->text; i++)
        path->text[path->length++] = text[i];
    path->text[path->length] = '\0';
}

static ElfFile open_by_build_id(const char *root, Cursor id) {
    Path path = {0};
    append(&path, root, SIZE_MAX);
    append(&path, "/debug/.build-id/", SIZE_MAX);
    for (size_t i = 0; i < cursor_left(id); i++) {
        append(&path, (char[]){hex_digit(id.at[i] >> 4), hex_digit(id.at[i])}, 2);
        if (i == 0) append(&path, "/", 1);
    }
    append(&path, ".debug", SIZE_MAX);
    ElfFile debug = elf_open(path.text);
    debug.is_packaged = debug.bytes.at != NULL;
    return debug;
}

static uint32_t checksum(Cursor bytes) {
    uint32_t table[256], sum = UINT32_MAX;
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xEDB88320 : 0);
    }
    while (cursor_left(bytes)) sum = sum >> 8 ^ table[(sum ^ cursor_byte(&bytes)) & 0xff];
    return ~sum;
}

static bool is_debug_file_for(const ElfFile *debug, Cursor id, uint32_t expected_sum) {
    if (!debug->bytes.at) return false;
    if (!id.at) return checksum(debug->bytes) == expected_sum;
    Cursor other = elf_build_id(debug);
    if (cursor_left(other) != cursor_left(id)) return false;
    while (cursor_left(id))
        if (cursor_byte(&id) != cursor_byte(&other)) return false;
    return true;
}

ElfFile elf_open_debug(const ElfFile *elf, const char *path) {
    static const char *const places[][2] = {{"", ""}, {"", ".debug/"}, {"/usr/lib/debug", ""}};
    Cursor id = elf_build_id(elf);
    ElfFile debug = id.at ? open_by_build_id("/usr/lib", id) : (ElfFile){0};
    if (id.at && !debug.bytes.at && private_debug_root)
        debug = open_by_build_id(private_debug_root, id);
    if (debug.bytes.at) return debug;

    Cursor link = elf_contents(elf, elf_section(elf, ".gnu_debuglink"));
    if (!link.at) return (ElfFile){0};
    Cursor tail = cursor_from(link, cursor_left(link) - 4);
    uint32_t sum = (uint32_t)cursor_number(&tail, 4);
    const char *name = cursor_text(&link);
    size_t directory = text_length(path);
    while (directory && path[directory - 1] != '/') directory--;
    for (size_t i = 0; *name && i < COUNT_OF(places); i++) {
        Path candidate = {0};
        append(&candidate, places[i][0], SIZE_MAX);
        append(&candidate, path, directory);
        append(&candidate, places[i][1], SIZE_MAX);
        append(&candidate, name, SIZE_MAX);
        if (text_equal(candidate.text, path)) continue;
        debug = elf_open(candidate.text);
        if (is_debug_file_for(&debug, id, sum)) return debug;
    }
    return (ElfFile){0};
}

static DebugSection inflate(unsigned method, Cursor packed, uint64_t size) {
    if (!size || size / LARGEST_INFLATION > cursor_left(packed)) return (DebugSection){0};
    uint8_t *bytes = host_allocate(size);
    DebugSection section = {{bytes, bytes + size}, bytes};
    if (!host_inflate(method, packed, bytes, size)) debug_section_release(&section);
    return section;
}

DebugSection elf_debug_section(const ElfFile *elf, const char *name) {
    const Elf64_Shdr *section = elf_section(elf, name);
    Cursor bytes = elf_contents(elf, section);
    if (section && !(section->sh_flags & SHF_COMPRESSED)) return (DebugSection){.bytes = bytes};
    if (section) {
        unsigned method = (uint32_t)cursor_number(&bytes, 8);
        uint64_t size = cursor_number(&bytes, 8);
        cursor_take(&bytes, 8);
        return inflate(method, bytes, size);
    }

    Path old_name = {0};
    append(&old_name, ".z", 2);
    append(&old_name, name + 1, SIZE_MAX);
    bytes = elf_contents(elf, elf_section(elf, old_name.text));
    cursor_take(&bytes, 4);
    uint64_t size = __builtin_bswap64(cursor_number(&bytes, 8));
    return inflate(ELFCOMPRESS_ZLIB, bytes, size);
}

void debug_section_release(DebugSection *section) {
    host_release(section->owned, cursor_left(section->bytes));
    *section = (DebugSection){0};
}
