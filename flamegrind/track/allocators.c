/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/allocators.h"

#include "base/list.h"
#include "base/text.h"

typedef struct Entry {
    const char *name;
    Allocator allocator; /* its action, block, size and count */
} Entry;

static const Entry c_functions[] = {
    {"malloc", {HEAP_ALLOCATE, 0, 1, 0}},
    {"calloc", {HEAP_ALLOCATE, 0, 1, 2}},
    {"realloc", {HEAP_ALLOCATE, 1, 2, 0}},
    {"reallocarray", {HEAP_ALLOCATE, 1, 2, 3}},
    {"memalign", {HEAP_ALLOCATE, 0, 2, 0}},
    {"aligned_alloc", {HEAP_ALLOCATE, 0, 2, 0}},
    {"posix_memalign", {HEAP_STORE, 1, 3, 0}},
    {"valloc", {HEAP_ALLOCATE, 0, 1, 0}},
    {"pvalloc", {HEAP_ALLOCATE, 0, 1, 0}},
    {"mallocx", {HEAP_ALLOCATE, 0, 1, 0}},
    {"rallocx", {HEAP_ALLOCATE, 1, 2, 0}},
    {"free", {HEAP_FREE, 1, 0, 0}},
    {"free_sized", {HEAP_FREE, 1, 0, 0}},
    {"free_aligned_sized", {HEAP_FREE, 1, 0, 0}},
    {"cfree", {HEAP_FREE, 1, 0, 0}},
    {"dallocx", {HEAP_FREE, 1, 0, 0}},
    {"sdallocx", {HEAP_FREE, 1, 0, 0}},
    {"reallocf", {HEAP_ALLOCATE, 1, 2, 0}},
    {"strdup", {HEAP_COPY, 0, 0, 0}},
    {"strndup", {HEAP_COPY, 0, 0, 0}},
    {0},
};

static const Entry cpp_operators[] = {
    {"nwm", {HEAP_ALLOCATE, 0, 1, 0}},
    {"nam", {HEAP_ALLOCATE, 0, 1, 0}},
    {"dlPv", {HEAP_FREE, 1, 0, 0}},
    {"daPv", {HEAP_FREE, 1, 0, 0}},
    {0},
};

static const Entry rust_functions[] = {
    {"alloc", {HEAP_ALLOCATE, 0, 1, 0}},
    {"alloc_zeroed", {HEAP_ALLOCATE, 0, 1, 0}},
    {"realloc", {HEAP_ALLOCATE, 1, 4, 0}},
    {"dealloc", {HEAP_FREE, 1, 0, 0}},
    {0},
};

static const Entry mimalloc_functions[] = {
    {"malloc", {HEAP_ALLOCATE, 0, 1, 0}},
    {"zalloc", {HEAP_ALLOCATE, 0, 1, 0}},
    {"new", {HEAP_ALLOCATE, 0, 1, 0}},
    {"calloc", {HEAP_ALLOCATE, 0, 1, 2}},
    {"mallocn", {HEAP_ALLOCATE, 0, 1, 2}},
    {"new_n", {HEAP_ALLOCATE, 0, 1, 2}},
    {"realloc", {HEAP_ALLOCATE, 1, 2, 0}},
    {"rezalloc", {HEAP_ALLOCATE, 1, 2, 0}},
    {"new_realloc", {HEAP_ALLOCATE, 1, 2, 0}},
    {"reallocn", {HEAP_ALLOCATE, 1, 2, 3}},
    {"recalloc", {HEAP_ALLOCATE, 1, 2, 3}},
    {"new_reallocn", {HEAP_ALLOCATE, 1, 2, 3}},
    {"reallocf", {HEAP_ALLOCATE, 1, 2, 0}},
    {"alloc_new", {HEAP_ALLOCATE, 0, 1, 0}},
    {"alloc_new_n", {HEAP_ALLOCATE, 0, 1, 2}},
    {"aligned_recalloc", {HEAP_ALLOCATE, 1, 2, 3}},
    {"aligned_offset_recalloc", {HEAP_ALLOCATE, 1, 2, 3}},
    {"umalloc", {HEAP_ALLOCATE, 0, 1, 0}},
    {"uzalloc", {HEAP_ALLOCATE, 0, 1, 0}},
    {"ucalloc", {HEAP_ALLOCATE, 0, 1, 2}},
    {"urealloc", {HEAP_ALLOCATE, 1, 2, 0}},
    {"strdup", {HEAP_COPY, 0, 0, 0}},
    {"strndup", {HEAP_COPY, 0, 0, 0}},
    {"mbsdup", {HEAP_COPY, 0, 0, 0}},
    {"free", {HEAP_FREE, 1, 0, 0}},
    {"ufree", {HEAP_FREE, 1, 0, 0}},
    {0},
};

/* A symbol is one of the prefixes, then an entry's name, then any number of the suffixes. */
typedef struct Family {
    const char *prefixes[8];
    const Entry *entries;
    const char *suffixes[6];
    uint8_t skipped; /* arguments before the usual ones */
} Family;

static const Family families[] = {
    {{"", "__libc_", "je_", "_rjem_", "_rjem_je_", "mi_", "tc_"}, c_functions, {0}, 0},
    /* The placement forms of new and delete have other suffixes. */
    {{"_Z"}, cpp_operators, {"m", "St11align_val_t", "RKSt9nothrow_t"}, 0},
    {{"__rust_", "__rdl_", "__rg_"}, rust_functions, {0}, 0},
    {{"mi_"}, mimalloc_functions, {"_small", "_aligned", "_at", "_nothrow", "_size"}, 0},
    {{"mi_heap_"}, mimalloc_functions, {"_small", "_aligned", "_at"}, 1},
};

/* What follows `word`, or NULL if the text does not start with it. */
static const char *after(const char *text, const char *word) {
    return text_starts(text, word) ? text + text_length(word) : NULL;
}

/* Link-time optimisation renames functions. Other clones, such as .constprop, change arguments. */
static bool is_only_suffixes(const char *rest, const Family *family) {
    if (!*rest || text_starts(rest, ".llvm.") || text_starts(rest, ".lto_priv.")) return true;
    for (const char *const *suffix = family->suffixes; *suffix; suffix++)
        if (after(rest, *suffix) && is_only_suffixes(after(rest, *suffix), family)) return true;
    return false;
}

static uint8_t shifted(uint8_t argument, const Family *family) {
    return argument ? (uint8_t)(argument + family->skipped) : 0;
}

static Allocator find_in(const Family *family, const char *name) {
    for (const Entry *entry = family->entries; entry->name; entry++) {
        const char *rest = after(name, entry->name);
        Allocator found = entry->allocator;
        if (rest && is_only_suffixes(rest, family))
            return (Allocator){found.action, shifted(found.block, family),
                               shifted(found.size, family), shifted(found.count, family)};
    }
    return (Allocator){.action = HEAP_NONE};
}

/* Newer compilers mangle Rust's shims, as in _RNvCs1234_7___rustc12___rust_alloc. */
static const char *without_rust_mangling(const char *symbol) {
    const char *crate = text_starts(symbol, "_RNvC") ? text_find(symbol, "7___rustc") : NULL;
    if (!crate) return symbol;
    const char *name = after(crate, "7___rustc");
    while (*name >= '0' && *name <= '9') name++;
    return *name == '_' ? name + 1 : symbol;
}

/* The C library's strdup calls malloc, which is quicker to watch. The loader's has no heap. */
static bool is_of_system(const char *path) {
    return text_find(path, "/libc.so") || text_find(path, "/ld-linux");
}

Allocator allocator_named(const char *symbol, const char *path) {
    Allocator found = {.action = HEAP_NONE};
    if (!symbol) return found;
    symbol = without_rust_mangling(symbol);
    for (const Family *family = families; family < families + COUNT_OF(families); family++)
        for (const char *const *prefix = family->prefixes; *prefix && !found.action; prefix++)
            if (after(symbol, *prefix)) found = find_in(family, after(symbol, *prefix));
    if (found.action == HEAP_COPY && is_of_system(path)) found.action = HEAP_NONE;
    return found;
}
