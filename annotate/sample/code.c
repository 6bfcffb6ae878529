// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/code.h"

#include "symbolise/binary.h"
#include "util/text.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <inttypes.h>

CodeTable code_table_new(const Strings *debug_directories) {
    CodeTable table = {.debug_directories = debug_directories};
    array_push(&table.loadables, (Loadable){.path = "[generated]", .build_id = ""});
    return table;
}

void code_table_free(CodeTable *table) {
    array_each(loadable, &table->loadables) {
        bounds_free(loadable->bounds);
        dwfl_end(loadable->symbols);
        image_close(&loadable->image);
        free(loadable->debug_path);
        map_free(&loadable->routine_by_address);
        map_free(&loadable->routine_by_start);
    }
    array_free(&table->loadables);
    array_free(&table->routines);
    arena_free(&table->strings);
    string_table_free(&table->generated_keys);
    array_free(&table->generated);
}

static const char *read_build_id(Arena *strings, Elf *elf) {
    const void *bytes;
    ssize_t length = dwelf_elf_gnu_build_id(elf, &bytes);
    char text[129] = "";
    for (ssize_t i = 0; i < length && i < 64; i++)
        snprintf(text + 2 * i, 3, "%02x", ((const unsigned char *)bytes)[i]);
    return arena_copy(strings, text, strlen(text));
}

Id code_loadable(CodeTable *table, pid_t tid, const Maps *maps, const Mapping *header) {
    Image image = image_open(tid, maps, header);
    if (!image.elf) return GENERATED_CODE;
    const char *build_id = read_build_id(&table->strings, image.elf);
    array_each(known, &table->loadables) {
        if (known->inode != header->inode || known->image.modified != image.modified) continue;
        if (strcmp(known->path, header->path) != 0 || strcmp(known->build_id, build_id) != 0)
            continue;
        image_close(&image);
        return (Id)(known - table->loadables.at);
    }
    const char *path = arena_copy(&table->strings, header->path, strlen(header->path));
    array_push(&table->loadables,
               (Loadable){path, build_id, header->inode, header->start, .image = image});
    return (Id)table->loadables.count - 1;
}

int code_find_elf(Dwfl_Module *module, void **user_data, const char *name, Dwarf_Addr base,
                  char **path, Elf **elf) {
    (void)module, (void)name, (void)base, (void)path;
    *elf = image_share(&((const Loadable *)*user_data)->image);
    return -1;
}

Dwfl_Module *code_report(Dwfl *dwfl, const Loadable *loadable, uint64_t start, uint64_t end) {
    Dwfl_Module *module = dwfl_report_module(dwfl, loadable->path, start, end);
    if (!module) return NULL;
    void **user_data;
    dwfl_module_info(module, &user_data, NULL, NULL, NULL, NULL, NULL, NULL);
    *user_data = (void *)loadable;
    GElf_Addr bias;
    return dwfl_module_getelf(module, &bias) ? module : NULL; // now, before the loadable can move
}

char *code_debug_path(const CodeTable *table, const Loadable *loadable) {
    Object object = {loadable->path, loadable->build_id, loadable->image.size,
                     .modified = loadable->image.modified};
    if (!*object.build_id && !object.size) return NULL;
    BinaryFiles files = binary_find(&object, table->debug_directories);
    char *path = files.debug_path ? copy_string(files.debug_path) : NULL;
    binary_files_free(&files);
    return path;
}

static int open_debug_file(Dwfl_Module *module, void **user_data, const char *name, Dwarf_Addr base,
                           const char *path, const char *link, GElf_Word checksum, char **found) {
    (void)module, (void)name, (void)base, (void)path, (void)link, (void)checksum, (void)found;
    const Loadable *loadable = *user_data;
    return loadable->debug_path ? open(loadable->debug_path, O_RDONLY | O_CLOEXEC) : -1;
}

static void read_bounds(const CodeTable *table, Loadable *loadable) {
    static const Dwfl_Callbacks callbacks = {code_find_elf, open_debug_file, NULL, NULL};
    loadable->debug_path = code_debug_path(table, loadable);
    loadable->symbols = dwfl_begin(&callbacks);
    // In a copy from memory, the dynamic section holds the addresses that the loader gave it.
    Dwfl_Module *module = code_report(loadable->symbols, loadable, loadable->first_at, UINT64_MAX);
    dwfl_report_end(loadable->symbols, NULL, NULL);
    loadable->bounds = bounds_read(module);
}

static bool starts_a_stack(const char *symbol) {
    static const char *const symbols[] = {
        "_start",         "_dl_start_user",     "__start_context", "runtime.goexit",
        "runtime.mstart", "runtime.rt0_go",     "runtime.mcall",   "runtime.morestack",
        "runtime.clone",  "runtime.systemstack"};
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (!starts_with(symbol, symbols[i])) continue;
        const char *rest = symbol + strlen(symbols[i]);
        if (!*rest || strcmp(rest, ".abi0") == 0) return true;
    }
    return false;
}

static Id add_routine(CodeTable *table, Id loadable, uint64_t address, const char *symbol) {
    array_push(&table->routines, (Routine){loadable, address, symbol, .settled_as = NONE});
    return (Id)table->routines.count - 1;
}

static void add_function(CodeTable *table, Id id, FunctionBounds function, uint64_t address) {
    const Loadable *loadable = &table->loadables.at[id];
    add_routine(table, id, function.start, loadable->path);
    if (id == GENERATED_CODE) return;
    Routine *routine = &array_last(&table->routines);
    const char *name = bounds_name(function, loadable->path);
    routine->symbol = arena_copy(&table->strings, name, strlen(name));
    routine->stub = function.stub;
    // The dynamic loader's entry code has neither a symbol nor unwind information.
    uint64_t entry = loadable->image.entry;
    routine->outermost = starts_a_stack(name) || (entry && !function.end &&
                                                  function.start <= entry && address - entry < 64);
}

Id code_routine(CodeTable *table, Id id, uint64_t address) {
    Loadable *loadable = &table->loadables.at[id];
    Id routine = map_find(&loadable->routine_by_address, address);
    if (routine != NONE) return routine;

    if (!loadable->bounds && id != GENERATED_CODE) read_bounds(table, loadable);
    FunctionBounds function = {0};
    if (loadable->bounds) function = bounds_function(loadable->bounds, address);
    int64_t offset = (int64_t)(address - function.start); // the format gives it 32 bits
    if (offset <= INT32_MIN || offset >= INT32_MAX)
        function = (FunctionBounds){.start = address >> 30 << 30};
    routine = map_intern(&loadable->routine_by_start, function.start, (Id)table->routines.count);
    if (routine == table->routines.count) add_function(table, id, function, address);
    return map_intern(&loadable->routine_by_address, address, routine);
}

Id code_generated_routine(CodeTable *table, uint64_t start, const char *name) {
    char *key = format_string("%" PRIx64 " %s", start, name);
    Id id = string_intern(&table->generated_keys, key, strlen(key));
    free(key);
    if (id == table->generated.count) {
        const char *kept = strchr(table->generated_keys.strings.at[id], ' ') + 1;
        array_push(&table->generated, add_routine(table, GENERATED_CODE, start, kept));
    }
    return table->generated.at[id];
}

Id code_provisional_routine(CodeTable *table, uint64_t address) {
    return add_routine(table, GENERATED_CODE, address, table->loadables.at[GENERATED_CODE].path);
}

Id code_pseudo_routine(CodeTable *table, const char *name) {
    array_push(&table->loadables, (Loadable){.path = name, .build_id = ""});
    return add_routine(table, (Id)table->loadables.count - 1, 0, name);
}
