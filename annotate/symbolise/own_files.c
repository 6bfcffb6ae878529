/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/own_files.h"

#include "util/path.h"
#include "util/text.h"

#include <fnmatch.h>
#include <unistd.h>

/* /usr/src and /opt are left out: containers keep the user's project there. */
static const char *const system_starts[] = {"/usr/include/",
                                            "/usr/lib",
                                            "/usr/aarch64-linux-gnu/",
                                            "/usr/x86_64-linux-gnu/",
                                            "/usr/bin/",
                                            "/usr/sbin/",
                                            "/usr/share/",
                                            "/usr/src/debug/",
                                            "/usr/src/rustc-",
                                            "/usr/local/include/",
                                            "/usr/local/lib",
                                            "/usr/local/go/",
                                            "/usr/local/cargo/registry/",
                                            "/usr/local/cargo/git/",
                                            "/usr/local/rustup/",
                                            "/lib/",
                                            "/lib32/",
                                            "/lib64/",
                                            "/bin/",
                                            "/sbin/",
                                            "/nix/store/",
                                            "/gnu/store/",
                                            "/snap/",
                                            "/opt/rh/",
                                            "/rustc/",
                                            "/rust/deps/",
                                            "/cargo/registry/",
                                            "/build/glibc-",
                                            "/build/eglibc-",
                                            "/build/gcc-",
                                            "/build/buildd/",
                                            "registry/src/",
                                            "git/checkouts/",
                                            "/cargo/git/",
                                            "/cargo/deps/",
                                            "/opt/conda/",
                                            "/opt/hostedtoolcache/",
                                            "../sysdeps/",
                                            "sysdeps/",
                                            "php:internal",
                                            "???",
                                            "[",
                                            "_cgo_gotypes.go"};

static const char *const system_parts[] = {"/.cargo/registry/",
                                           "/.cargo/git/",
                                           "/registry/src/index.",
                                           "/.rustup/",
                                           "/lib/rustlib/",
                                           "/include/c++/",
                                           "/lib/gcc/",
                                           "/lib/clang/",
                                           "/libgcc/",
                                           "/libstdc++-v3/",
                                           "/sysroot/usr/",
                                           "/libexec/valgrind/",
                                           "/vgpreload_",
                                           "/coregrind/",
                                           "/pkg/mod/",
                                           "/_deps/",
                                           "/.conan/",
                                           "/.conan2/",
                                           "/vcpkg_installed/",
                                           "/vcpkg/installed/",
                                           "/vcpkg/buildtrees/",
                                           "/.cache/CPM/",
                                           "/site-packages/",
                                           "/dist-packages/",
                                           "/node_modules/",
                                           "/vendor/",
                                           "/conda-bld/",
                                           "/.linuxbrew/",
                                           "/registry/src/github.com-",
                                           "/git/checkouts/",
                                           "/.pyenv/",
                                           "/pyenv/versions/",
                                           "/python-build.",
                                           "/include/python3",
                                           "/uv/python/",
                                           "/.rbenv/",
                                           "/.nvm/",
                                           "/.asdf/installs/",
                                           "/mise/installs/",
                                           "/miniconda3/",
                                           "/anaconda3/",
                                           "/miniforge3/",
                                           "/micromamba/envs/",
                                           "/.conda/envs/"};

/* Where Bazel keeps other repositories, as compilers come to name it. */
static const char *const bazel_globs[] = {"external/*/*", "/proc/self/cwd/external/*",
                                          "*/execroot/*/external/*", "*/_bazel_*/external/*",
                                          "*bazel-out/*/external/*"};

/* Whether the path holds these whole components. */
static bool has_directory(const char *path, const char *directory) {
    for (const char *found = path; (found = strstr(found, directory)); found++)
        if (found == path || found[-1] == '/') return true;
    return false;
}

bool is_standard_library_path(const char *path) {
    static const char *const directories[] = {
        "library/core/src/",     "library/alloc/src/",         "library/std/src/",
        "library/test/src/",     "library/stdarch/",           "library/portable-simd/",
        "library/panic_unwind/", "library/compiler-builtins/", "include/c++/"};
    for (size_t i = 0; i < COUNT_OF(directories); i++)
        if (has_directory(path, directories[i])) return true;
    return starts_with(path, "/rustc/") || starts_with(path, "library/core/") ||
           starts_with(path, "library/alloc/") || starts_with(path, "library/std/");
}

/* -trimpath leaves a file's import path: `sort/sort.go`, or `example.org/lib@v1.2.0/lib.go`. */
static bool is_trimmed_go_library(const char *path) {
    static const char *const packages[] = {
        "archive",  "bufio",   "bytes",   "cmp",      "compress", "container", "context", "crypto",
        "database", "debug",   "embed",   "encoding", "errors",   "expvar",    "flag",    "fmt",
        "go",       "hash",    "html",    "image",    "index",    "internal",  "io",      "iter",
        "log",      "maps",    "math",    "mime",     "net",      "os",        "path",    "plugin",
        "reflect",  "regexp",  "runtime", "slices",   "sort",     "strconv",   "strings", "sync",
        "syscall",  "testing", "text",    "time",     "unicode",  "unique",    "vendor",  "weak"};
    if (!ends_with(path, ".go") && !ends_with(path, ".s")) return false;
    for (size_t i = 0; i < COUNT_OF(packages); i++)
        if (path_inside(path, packages[i])) return true;
    return fnmatch("*@v[0-9]*/*", path, 0) == 0;
}

bool is_system_path(const char *path) {
    for (size_t i = 0; i < COUNT_OF(system_starts); i++)
        if (starts_with(path, system_starts[i])) return true;
    for (size_t i = 0; i < COUNT_OF(system_parts); i++)
        if (strstr(path, system_parts[i])) return true;
    for (size_t i = 0; i < COUNT_OF(bazel_globs); i++)
        if (fnmatch(bazel_globs[i], path, 0) == 0) return true;
    if (strcmp(path, "~") == 0) return true; /* Python's built-ins, in pyprof2calltree's files */
    if (is_standard_library_path(path) || is_trimmed_go_library(path)) return true;
    return fnmatch("<*>", base_name(path), 0) == 0; /* <built-in>, <autogenerated> */
}

size_t versioned_directory(const char *path, const char **name) {
    for (*name = path; strchr(*name, '/'); *name = strchr(*name, '/') + 1) {
        size_t length = strcspn(*name, "/");
        char *directory = format_string("%.*s", (int)length, *name);
        bool found = fnmatch("?*-[0-9]*.[0-9]*.[0-9]*", directory, 0) == 0;
        free(directory);
        if (found) return length;
    }
    return 0;
}

/* What the profile's own functions say about where things are. */
typedef struct {
    Strings mains; /* the files that define a program's `main` */
    char *go_root;
} Landmarks;

static Landmarks find_landmarks(const Profile *profile) {
    Landmarks found = {0};
    for (Id id = 0; id < profile->functions.count; id++) {
        const char *name = profile->functions.at[id].name, *path = function_path(profile, id);
        if ((strcmp(name, "main") == 0 || ends_with(name, "::main")) && !is_system_path(path))
            array_push(&found.mains, path);
        const char *runtime = starts_with(name, "runtime.") ? strstr(path, "/src/runtime/") : NULL;
        if (runtime && !found.go_root)
            found.go_root = format_string("%.*s/src", (int)(runtime - path), path);
    }
    return found;
}

static bool holds_main(const Landmarks *landmarks, const char *path, const char *directory_end) {
    array_each(main, &landmarks->mains) {
        if (strncmp(*main, path, directory_end - path + 1) == 0) return true;
    }
    return false;
}

/* Cargo's trimmed and remapped paths leave only `regex-1.7.1/src/lib.rs`, perhaps after a prefix.
 * A project may be unpacked in such a directory too, but then its files are there. */
static bool is_remapped_crate(const Landmarks *landmarks, const File *file) {
    if (!ends_with(file->path, ".rs")) return false;
    const char *name = NULL, *end = NULL;
    for (size_t length; (length = versioned_directory(end ? end : file->path, &name));)
        end = name + length;
    return end && !holds_main(landmarks, file->path, end) && !file->sealed_text &&
           access(file->path, F_OK) != 0;
}

/* `external/NAME/...` beside the program's own code, and not a module of it or a disk's name. */
static bool is_external(const Landmarks *landmarks, const char *path) {
    const char *found = strstr(path, "/external/");
    if (!found || !strchr(found + strlen("/external/"), '/')) return false;
    bool in_sources = found - path >= 4 && starts_with(found - 4, "/src/");
    return !in_sources && holds_main(landmarks, path, found) &&
           !holds_main(landmarks, path, found + strlen("/external"));
}

static bool is_library_file(const Landmarks *landmarks, const File *file) {
    return is_system_path(file->path) || is_remapped_crate(landmarks, file) ||
           is_external(landmarks, file->path) ||
           (landmarks->go_root && path_inside(file->path, landmarks->go_root));
}

/* A distribution's debug information has relative paths, which only the binary gives away. */
bool *guess_own_files(const Profile *profile) {
    bool *own = allocate(profile->files.count, sizeof *own);
    bool *system = allocate(profile->objects.count, sizeof *system);
    for (Id i = 0; i < profile->objects.count; i++) {
        const char *path = profile->objects.at[i].path;
        system[i] = strcmp(path, "???") != 0 && is_system_path(path);
    }
    array_each(frame, &profile->frames) {
        const Function *function = &profile->functions.at[frame->function];
        if (function->object != NONE && system[function->object]) continue;
        own[profile->lines.at[frame->line].file] = own[profile->lines.at[function->line].file] =
            true;
    }
    Landmarks landmarks = find_landmarks(profile);
    for (Id i = 0; i < profile->files.count; i++)
        own[i] = own[i] && !is_library_file(&landmarks, &profile->files.at[i]);
    free_each(system, landmarks.go_root, (void *)landmarks.mains.at);
    return own;
}
