/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "model/demangle.h"

#include "util/memory.h"
#include "util/text.h"

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <pthread.h>

enum { RUST_HASH_DIGITS = 16 };

/* Unless it is told otherwise, libiberty refuses a C++ symbol of over 1,024 bytes. It works on the
 * stack, with some 80 bytes for each byte of the symbol, and may recur as often as there are bytes.
 */
enum { SHORT_SYMBOL = 1024, LONGEST_SYMBOL = 1 << 20, STACK_PER_BYTE = 512, STACK_SPARE = 2 << 20 };
enum { CPP_MANNER = DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP | DMGL_NO_RECURSE_LIMIT };

static void *demangle_here(void *symbol) {
    return cplus_demangle_v3(symbol, CPP_MANNER);
}

/* A long symbol gets a thread, whose stack is large enough. */
static char *demangle_cpp(char *symbol) {
    size_t length = strlen(symbol);
    if (length <= SHORT_SYMBOL) return demangle_here(symbol);
    void *readable = NULL;
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (length <= LONGEST_SYMBOL &&
        pthread_attr_setstacksize(&attributes, STACK_SPARE + length * STACK_PER_BYTE) == 0 &&
        pthread_create(&thread, &attributes, demangle_here, symbol) == 0)
        pthread_join(thread, &readable);
    pthread_attr_destroy(&attributes);
    return readable;
}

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
    if (!readable && starts_with(name, "_Z")) readable = demangle_cpp(name);
    if (!readable || !*readable) {
        free(readable);
        return name;
    }
    free(name);
    return readable;
}

/* libiberty puts what it cannot read in angle brackets. */
char *demangle_ada(const char *name) {
    char *readable = ada_demangle(name, 0);
    if (readable && *readable != '<') return readable;
    free(readable);
    return copy_string(name);
}
