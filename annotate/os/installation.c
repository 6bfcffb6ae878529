// SPDX-License-Identifier: GPL-2.0-or-later
#include "os/installation.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config.h"
#include "os/process.h"
#include "util/map.h"
#include "util/text.h"

#define TOOL_FILE "flamegrind-" VALGRIND_PLATFORM
#define PRELOAD_SEPARATORS " :"
#define REBUILD                                                                                    \
    "Flamegrind must be rebuilt: run ./bootstrap install, or ./configure && make install, in "     \
    "its source directory"

static bool join(char path[PATH_MAX], const char *directory, const char *name) {
    return snprintf(path, PATH_MAX, "%s/%s", directory, name) < PATH_MAX;
}

static bool holds(const char *directory, const char *name) {
    char path[PATH_MAX];
    return join(path, directory, name) && access(path, F_OK) == 0;
}

// The configured directory serves where it is not libexec/ beside bin/.
static bool find_libdir(char libdir[PATH_MAX]) {
    char commands[PATH_MAX];
    char beside[PATH_MAX];
    if (realpath("/proc/self/exe", commands)) {
        *strrchr(commands, '/') = '\0';
        bool is_stand_in = ends_with(commands, "/" STAND_IN_DIRECTORY);
        if (join(beside, commands, is_stand_in ? ".." : "../libexec/flamegrind") &&
            realpath(beside, libdir))
            return true;
    }
    return realpath(PKGLIBEXECDIR, libdir) != NULL;
}

static const char *real_libdir(void) {
    static char libdir[PATH_MAX];
    if (find_libdir(libdir)) return libdir;
    warning("cannot find libexec/flamegrind beside this program's directory, nor %s; keep bin/ and "
            "libexec/ together, or install Flamegrind again",
            PKGLIBEXECDIR);
    return NULL;
}

// Code is loaded through links in this directory, so nobody else may be able to change it.
static bool make_private_directory(const char *path) {
    struct stat status;
    mkdir(path, S_IRWXU);
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

static bool leads_to(const char *link, const char *target) {
    char resolved[PATH_MAX];
    return realpath(link, resolved) && strcmp(resolved, target) == 0;
}

// The link's name depends on its target alone: the environment, and so the counts, stay the same.
static bool link_privately(char link[PATH_MAX], const char *parent, const char *target) {
    if (!parent || parent[0] != '/' || strpbrk(parent, PRELOAD_SEPARATORS)) return false;
    char name[32];
    char directory[PATH_MAX];
    snprintf(name, sizeof name, "flamegrind-%u", geteuid());
    if (!join(directory, parent, name) || !make_private_directory(directory)) return false;
    snprintf(name, sizeof name, "lib-%016" PRIx64, hash_bytes(target, strlen(target)));
    return join(link, directory, name) && (symlink(target, link) == 0 || leads_to(link, target));
}

const char *installation_libdir(void) {
    static char link[PATH_MAX];
    const char *libdir = real_libdir();
    if (!libdir) return NULL;
    if (!holds(libdir, TOOL_FILE)) {
        warning("%s/%s is missing. %s", libdir, TOOL_FILE, REBUILD);
        return NULL;
    }
    if (!strpbrk(libdir, PRELOAD_SEPARATORS)) return libdir;
    if (link_privately(link, "/tmp", libdir) || link_privately(link, getenv("TMPDIR"), libdir) ||
        link_privately(link, getenv("HOME"), libdir))
        return link;
    warning("Valgrind cannot use %s, whose name has a space or colon, and no link to it can be "
            "made; set TMPDIR to a writable directory without either",
            libdir);
    return NULL;
}

static const char *valgrind_file(char path[PATH_MAX], const char *name) {
    const char *libdir = real_libdir();
    if (!libdir) return NULL;
    if (join(path, libdir, name) && access(path, F_OK) == 0) return path;
    warning("Valgrind was moved or removed: %s leads nowhere. %s", path, REBUILD);
    return NULL;
}

static const char *checked_launcher(const char *libdir) {
    static char launcher[PATH_MAX];
    char preload[PATH_MAX];
    if (!libdir || !valgrind_file(launcher, "valgrind") ||
        !valgrind_file(preload, "vgpreload_core-" VALGRIND_PLATFORM ".so"))
        return NULL;
    // The launcher has no version of its own. This is that of the files beside the tool.
    const char *command[] = {launcher, "--command-line-only=yes", "--tool=none", "--version", NULL};
    char answer[PROCESS_LINE_SIZE];
    if (!process_first_line((Program){command, .variable = "VALGRIND_LIB", .value = libdir},
                            answer)) {
        warning("Valgrind does not start (%s). Install it again; then %s", answer, REBUILD);
        return NULL;
    }
    if (strcmp(answer, "valgrind-" VALGRIND_VERSION) == 0) return launcher;
    warning("built for valgrind-%s, which is now %s. %s", VALGRIND_VERSION, answer, REBUILD);
    return NULL;
}

bool installation_check_valgrind(void) {
    return checked_launcher(installation_libdir()) != NULL;
}

const char *installation_valgrind(void) {
    const char *libdir = installation_libdir();
    const char *launcher = checked_launcher(libdir);
    if (launcher) setenv("VALGRIND_LIB", libdir, 1);
    return launcher;
}

const char *installation_vgdb(void) {
    static char vgdb[PATH_MAX];
    return valgrind_file(vgdb, "vgdb");
}

const char *installation_debug_directory(void) {
    static char directory[PATH_MAX];
    char libdir[PATH_MAX];
    if (directory[0] || (find_libdir(libdir) && join(directory, libdir, "debug"))) return directory;
    return PKGLIBEXECDIR "/debug";
}

const char *installation_terminfo_directories(void) {
    static char directories[1 + PATH_MAX] = ":"; // the empty entry stands for the system's
    char libdir[PATH_MAX];
    return find_libdir(libdir) && join(directories + 1, libdir, "terminfo") ? directories : ":";
}
