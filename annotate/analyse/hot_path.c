/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/hot_path.h"

#include "analyse/tree.h"

#include <string.h>

/* A step holds at least a twentieth of the total, and a fifth of its caller's cost. */
enum { OF_TOTAL = 20, OF_CALLER = 5 };

static size_t first_step(const Profile *profile, const HotPath *path) {
    size_t main = 0;
    for (size_t i = 0; i < path->count; i++) {
        const Function *function = &profile->functions.at[path->at[i].function];
        if (function->mine || (!i && function->kind == FUNCTION_THREAD)) return i;
        if (!main && strcmp(function->name, "main") == 0) main = i;
    }
    return main;
}

/* Lower for a step that says less: one inside a library, or with its caller's cost. */
static double interest(const Profile *profile, const PathStep *step) {
    const Function *function = &profile->functions.at[step->function];
    double drop = 1 - (double)step[1].inclusive / (double)step->inclusive;
    return 2 * (function->mine || function->kind != FUNCTION_CODE) +
           profile->functions.at[step[-1].function].mine + drop;
}

static void drop_dullest(const Profile *profile, HotPath *path) {
    size_t dullest = 1;
    for (size_t i = 2; i + 1 < path->count; i++)
        if (interest(profile, &path->at[i]) < interest(profile, &path->at[dullest])) dullest = i;
    path->at[dullest + 1].skipped += path->at[dullest].skipped + 1;
    memmove(path->at + dullest, path->at + dullest + 1,
            (--path->count - dullest) * sizeof *path->at);
}

HotPath find_hot_path(const Profile *profile, size_t most) {
    enum { LONGEST = 2000 };
    Tree tree = tree_build(
        profile, (TreeShape){.by_call_site = true, .least = profile->selected.total / OF_TOTAL});
    HotPath path = {0};
    for (Id id = tree.at[0].first_child; id != NONE && path.count < LONGEST;
         id = tree.at[id].first_child) {
        const TreeNode *node = &tree.at[id];
        if (path.count && node->inclusive < array_last(&path).inclusive / OF_CALLER) break;
        array_push(&path,
                   (PathStep){node->function, node->call_line, node->inclusive, node->calls, 0});
    }
    array_free(&tree);
    size_t first = first_step(profile, &path);
    if (first) memmove(path.at, path.at + first, (path.count -= first) * sizeof *path.at);
    while (path.count > most && path.count > 2) drop_dullest(profile, &path);
    return path;
}
