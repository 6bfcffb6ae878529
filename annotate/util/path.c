/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/path.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *path_normalised(const char *path) {
    if (strstr(path, "://")) return copy_string(path);
    char *result = allocate(strlen(path) + 2, 1), *end = result;
    if (*path == '/') *end++ = '/';
    char *first = end, *fixed = end; /* `..` cannot remove what stands before `fixed` */
    while (*(path += strspn(path, "/"))) {
        size_t length = strcspn(path, "/");
        bool up = length == 2 && path[0] == '.' && path[1] == '.';
        if (up && end > fixed) {
            while (end > fixed && *--end != '/') continue;
        } else if (length != 1 || *path != '.') {
            if (end > first) *end++ = '/';
            end = mempcpy(end, path, length);
            if (up) fixed = end;
        }
        path += length;
    }
    if (end == result) *end++ = '.';
    *end = '\0';
    return result;
}

char *path_directory(const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash) return copy_string(".");
    return format_string("%.*s", slash == path ? 1 : (int)(slash - path), path);
}

const char *path_inside(const char *path, const char *directory) {
    size_t length = strlen(directory);
    while (length && directory[length - 1] == '/') length--;
    return strncmp(path, directory, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

bool same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

char *read_small_file(const char *path, size_t limit, size_t *size, int64_t *modified) {
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode) || (size_t)status.st_size > limit)
        return NULL;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return NULL;
    char *bytes = allocate(status.st_size + 1, 1);
    ssize_t got;
    for (*size = 0; (got = read(file, bytes + *size, status.st_size - *size)) > 0;) *size += got;
    close(file);
    *modified = status.st_mtime;
    return bytes;
}
