// SPDX-License-Identifier: GPL-2.0-or-later
// The binaries that the target has loaded, and the functions in them that samples have met.
#ifndef SAMPLE_CODE_H
#define SAMPLE_CODE_H

#include "sample/bounds.h"
#include "sample/image.h"
#include "util/map.h"

typedef struct {
    const char *path, *build_id; // the id is empty where there is none
    uint64_t inode;
    uint64_t first_at; // where its header was first seen mapped
    Image image;
    char *debug_path; // where `symbols` come from if the file is stripped, or NULL
    Dwfl *symbols;    // opened, with `bounds`, when a sample first needs them
    Bounds *bounds;
    Map routine_by_address, routine_by_start;
} Loadable;

typedef struct {
    Id loadable;
    uint64_t address; // in the ELF file
    const char *symbol;
    bool stub;
    bool outermost; // a thread or coroutine starts here, whatever the unwind tables say
    Id settled_as;  // for a provisional routine, the one that it turned out to be in; else NONE
} Routine;

typedef struct {
    ARRAY(Loadable) loadables;
    ARRAY(Routine) routines;
    const Strings *debug_directories;
    Arena strings;
    StringTable generated_keys;
    Ids generated; // the routine of each key
} CodeTable;

// The loadable that stands for all code outside ELF files. Its addresses are the process's own.
enum { GENERATED_CODE = 0 };

CodeTable code_table_new(const Strings *debug_directories);
void code_table_free(CodeTable *table);

// The loadable whose ELF header is mapped at `header`, one of the `maps` of thread `tid`.
Id code_loadable(CodeTable *table, pid_t tid, const Maps *maps, const Mapping *header);

// The routine that holds an address of the loadable `id`.
Id code_routine(CodeTable *table, Id id, uint64_t address);

// Generated code that starts at this address and has this name.
Id code_generated_routine(CodeTable *table, uint64_t start, const char *name);

// A new routine for one address of generated code; see generated.h.
Id code_provisional_routine(CodeTable *table, uint64_t address);

// A new routine that is no code, in a loadable of the same name.
Id code_pseudo_routine(CodeTable *table, const char *name);

// The file that now holds the DWARF of this very build, or NULL. The caller frees it.
char *code_debug_path(const CodeTable *table, const Loadable *loadable);

// A libdwfl find_elf callback for the modules that code_report() adds.
int code_find_elf(Dwfl_Module *module, void **user_data, const char *name, Dwarf_Addr base,
                  char **path, Elf **elf);

// Reports a loadable, mapped from `start` to `end`, to a Dwfl that uses code_find_elf().
Dwfl_Module *code_report(Dwfl *dwfl, const Loadable *loadable, uint64_t start, uint64_t end);

#endif
