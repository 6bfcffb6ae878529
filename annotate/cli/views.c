/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/views.h"

#include <string.h>
#include <strings.h>

#define VIEW(name, ...) {#name, view_##name, NULL, __VA_ARGS__},
#define COMPARING_VIEW(name, ...) {#name, view_##name, compare_##name, __VA_ARGS__},

const View views[] = {
#include "views/list.h"
    {0},
};

char *comparing_views(unsigned flags, const char *conjunction) {
    char *list = copy_string("the summary");
    const View *waiting = NULL; /* until it is known whether it is the last */
    for (const View *view = views + 1; view->name; view++) {
        if (!view->compare || (view->flags & flags) != flags) continue;
        if (flags && view->flags & VIEW_INTERACTIVE) continue; /* it writes nothing */
        char *longer = waiting ? format_string("%s, --%s", list, waiting->name) : copy_string(list);
        free(list);
        list = longer;
        waiting = view;
    }
    if (!waiting) return list;
    char *whole = format_string("%s %s --%s", list, conjunction, waiting->name);
    free(list);
    return whole;
}

const View *view_named(const char *name) {
    for (const View *view = views; view->name; view++)
        if (strcmp(view->name, name) == 0) return view;
    return NULL;
}

const View *view_for_path(const char *path) {
    const View *best = NULL;
    size_t longest = 0, path_length = strlen(path);
    for (const View *view = views; view->name; view++) {
        for (const char *extension = view->extensions; *extension;) {
            size_t length = strcspn(extension, " ");
            if (length > longest && length <= path_length &&
                strncasecmp(path + path_length - length, extension, length) == 0) {
                best = view;
                longest = length;
            }
            extension += length + 1;
        }
    }
    return best;
}
