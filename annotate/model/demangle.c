/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "model/demangle.h"

#include "util/memory.h"
#include "util/text.h"

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

enum { RUST_HASH_DIGITS = 16 };

static void drop_version(char *name) {
    char *at = strchr(name, '@');
    if (at && at > name && !strpbrk(name, " /:") && strcmp(at, "@plt") != 0) *at = '\0';
}

/* LLVM makes a local symbol global with `.llvm.HASH`. */
static void drop_llvm_suffix(char *name) {
    char *suffix = strstr(name, ".llvm.");
    if (suffix && !suffix[6 + strspn(suffix + 6, "0123456789ABCDEF")]) *suffix = '\0';
}

/* For names that another profiler demangled, and left as `name::h0123456789abcdef`. */
static void drop_rust_hash(char *name) {
    size_t length = strlen(name), tail = RUST_HASH_DIGITS + 3;
    if (length > tail && starts_with(name + length - tail, "::h") &&
        strspn(name + length - RUST_HASH_DIGITS, "0123456789abcdef") == RUST_HASH_DIGITS)
        name[length - tail] = '\0';
}

char *demangle(const char *symbol) {
    char *name = copy_string(symbol), *readable = NULL;
    drop_version(name);
    drop_llvm_suffix(name);
    drop_rust_hash(name);
    if (starts_with(name, "_R") || starts_with(name, "_ZN")) readable = rust_demangle(name, 0);
    if (!readable && starts_with(name, "_Z"))
        readable = cplus_demangle_v3(name, DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP);
    if (!readable || !*readable) {
        free(readable);
        return name;
    }
    free(name);
    return readable;
}
