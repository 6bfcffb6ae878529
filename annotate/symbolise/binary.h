/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the DWARF of a recorded binary, and never that of another build. */
#ifndef FLAMEGRIND_SYMBOLISE_BINARY_H
#define FLAMEGRIND_SYMBOLISE_BINARY_H

#include "model/profile.h"

#include <elfutils/libdw.h>

typedef struct {
    DebugState state;
    bool executable, rust;
    char *path;         /* of the binary, or NULL where that build is not found */
    char *debug_path;   /* of the file with the DWARF, which may be the binary, or NULL */
    char *package_path; /* of a .dwp file that goes by its name, or NULL */
} BinaryFiles;

/* Looks in the binary, by build id and by debug link, in /usr/lib/debug and in `directories`, which
 * may be NULL. An object with neither a build id nor a size matches whatever is at its path. */
BinaryFiles binary_find(const Object *object, const Strings *directories);

/* Where no DWARF was found, asks the debuginfod servers. */
void binary_fetch(BinaryFiles *files, const Object *object);
void binary_files_free(BinaryFiles *files);

typedef struct {
    Dwarf *dwarf; /* NULL where it cannot be read */
    Elf *elf;
    int descriptor;
    ARRAY(void *) inflated;
} DwarfFile;

DwarfFile dwarf_file_open(const char *path);
void dwarf_file_close(DwarfFile *file);

/* The contents of `.debug_NAME` in a file whose DWARF is open, or NULL. */
Elf_Data *dwarf_file_section(const DwarfFile *file, const char *name);

#endif
