/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A 64-bit ELF file, mapped whole and for good. Nothing in it is trusted. */
#ifndef FLAMEGRIND_ELF_H
#define FLAMEGRIND_ELF_H

#include "base/cursor.h"

#include <elf.h>

typedef struct ElfFile {
    Cursor bytes; /* empty if there is no such file, or it is not ELF */
    const Elf64_Shdr *sections;
    const Elf64_Phdr *segments;
    size_t section_count, segment_count;
    Cursor section_names;
    bool is_packaged; /* a debug file from a build-id directory, where every reader can find it */
} ElfFile;

/* The bytes must outlast it. */
ElfFile elf_parse(Cursor bytes);
ElfFile elf_open(const char *path);
/* A user without root cannot fill /usr/lib/debug, so `debug` in this directory is searched too. */
extern const char *private_debug_root;
/* The separate file with `elf`'s debug information, by build id or debug link. */
ElfFile elf_open_debug(const ElfFile *elf, const char *path);

const char *elf_section_name(const ElfFile *elf, const Elf64_Shdr *section);
/* NULL if it is missing or has no contents. */
const Elf64_Shdr *elf_section(const ElfFile *elf, const char *name);
/* As stored. `section` may be NULL. */
Cursor elf_contents(const ElfFile *elf, const Elf64_Shdr *section);
/* What is loaded from `address` to the end of its segment. */
Cursor elf_loaded_at(const ElfFile *elf, uint64_t address);
Cursor elf_build_id(const ElfFile *elf);

/* A debug section, inflated if need be. */
typedef struct DebugSection {
    Cursor bytes;
    void *owned;
} DebugSection;

DebugSection elf_debug_section(const ElfFile *elf, const char *name);
void debug_section_release(DebugSection *section);

/* Supplied by the host: a whole file, or nothing. */
Cursor host_map_file(const char *path);
/* Supplied by the host: whether `packed` inflated to exactly `size` bytes. */
bool host_inflate(unsigned method, Cursor packed, void *into, size_t size);

#endif
