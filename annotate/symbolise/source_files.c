/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbolise/source_files.h"

#include "symbolise/fetch.h"
#include "util/path.h"
#include "util/text.h"

#include <sys/stat.h>

enum { LARGEST_SOURCE = 64 << 20 };

char *source_path_mapped(const char *path, const SourceSearch *search) {
    array_each(remap, &search->remaps) {
        const char *equals = strchr(*remap, '=');
        char *old = format_string("%.*s", (int)(equals - *remap), *remap);
        const char *rest = strcmp(old, ".") == 0 && *path != '/' ? path : path_inside(path, old);
        free(old);
        if (rest) return format_string("%s/%s", equals[1] ? equals + 1 : ".", rest);
    }
    return copy_string(path);
}

/* Takes over `path`, and returns it if it is a file's. */
static char *if_there(char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) return path;
    free(path);
    return NULL;
}

/* Go's -trimpath puts the module's name in place of its directory. */
static char *in_go_module(const char *path) {
    size_t size;
    int64_t modified;
    char module[512], *text = read_small_file("go.mod", LARGEST_SOURCE, &size, &modified);
    const char *line = !text || starts_with(text, "module") ? text : strstr(text, "\nmodule");
    const char *rest =
        line && sscanf(line, " module %511s", module) == 1 ? path_inside(path, module) : NULL;
    free(text);
    return rest ? if_there(copy_string(rest)) : NULL;
}

char *source_file_path(const File *file, const SourceSearch *search) {
    char *path = source_path_mapped(file->path, search), *found = NULL;
    array_each(directory, &search->directories) {
        for (const char *tail = path; *tail && !found; tail = strchrnul(tail + 1, '/')) {
            /* A library's file is not taken for one of yours that only has the same name. */
            if (tail == path || !is_system_path(path) || strchr(tail + 1, '/'))
                found = if_there(format_string("%s/%s", *directory, tail));
        }
    }
    if (!found) found = if_there(copy_string(path));
    if (!found && *path != '/' && ends_with(path, ".go")) found = in_go_module(path);
    if (!found && search->fetch && file->build_id) found = fetch_source(file->build_id, file->path);
    free(path);
    return found;
}

/* A copy of a checkout has new times, so only a file at the recorded path can be called newer. */
SourceFile source_file_read(const File *file, const SourceSearch *search) {
    SourceFile source = {0};
    int64_t modified = 0;
    char *path = source_file_path(file, search);
    if (path) source.text = read_small_file(path, LARGEST_SOURCE, &source.size, &modified);
    source.newer =
        source.text && file->built && modified > file->built && strcmp(path, file->path) == 0;
    free(path);
    return source;
}
