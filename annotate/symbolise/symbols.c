/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/symbols.h"

#include "util/search.h"
#include "util/text.h"

#include <elfutils/libdwfl.h>
#include <fcntl.h>

static int open_debug_file(Dwfl_Module *module, void **path, const char *name, Dwarf_Addr base,
                           const char *file, const char *link, GElf_Word checksum, char **found) {
    (void)module, (void)name, (void)base, (void)file, (void)link, (void)checksum, (void)found;
    return *path ? open(*path, O_RDONLY | O_CLOEXEC) : -1;
}

static int by_address(const void *a, const void *b, void *unused) {
    (void)unused;
    const Symbol *left = a, *right = b;
    if (left->address != right->address) return ORDER(left->address, right->address);
    int order = ORDER(strcspn(left->name, "@"), strcspn(right->name, "@"));
    return order ? order : strcmp(left->name, right->name);
}

Symbols symbols_read(const BinaryFiles *files) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = open_debug_file};
    const char *path = files->path ? files->path : files->debug_path;
    Symbols symbols = {.owner = path ? dwfl_begin(&callbacks) : NULL};
    Dwfl_Module *module =
        symbols.owner ? dwfl_report_elf(symbols.owner, path, path, -1, 0, true) : NULL;
    if (!module) return symbols;
    void **debug_path;
    dwfl_module_info(module, &debug_path, NULL, NULL, NULL, NULL, NULL, NULL);
    *debug_path = files->debug_path;
    dwfl_report_end(symbols.owner, NULL, NULL);
    for (int i = 1, count = dwfl_module_getsymtab(module); i < count; i++) {
        GElf_Sym entry;
        GElf_Addr address;
        GElf_Word section = SHN_UNDEF;
        const char *name =
            dwfl_module_getsym_info(module, i, &entry, &address, &section, NULL, NULL);
        if (name && *name && section != SHN_UNDEF && GELF_ST_TYPE(entry.st_info) == STT_FUNC)
            array_push(&symbols.all, (Symbol){address, name});
    }
    *debug_path = NULL;
    array_sort(&symbols.all, by_address, NULL);
    return symbols;
}

void symbols_free(Symbols *symbols) {
    array_free(&symbols->all);
    dwfl_end(symbols->owner);
}

size_t symbols_at(const Symbols *symbols, uint64_t address, const Symbol **first) {
    size_t start = array_rank(symbol, &symbols->all, symbol->address < address);
    size_t end = array_rank(symbol, &symbols->all, symbol->address <= address);
    if (start < end) *first = &symbols->all.at[start];
    return end - start;
}

bool symbols_mention(const Symbols *symbols, const char *word) {
    char *mangled = format_string("%zu%s", strlen(word), word);
    bool found = false;
    for (size_t i = 0; i < symbols->all.count && !found; i++) {
        const char *name = symbols->all.at[i].name;
        found =
            (starts_with(name, word) && strchr(".@", name[strlen(word)])) || strstr(name, mangled);
    }
    free(mangled);
    return found;
}
