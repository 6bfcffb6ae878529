/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/hot_path.h"

#include "analyse/tree.h"

#include <string.h>

/* A step holds at least a twentieth of the total, and a fifth of its caller's cost. */
enum { OF_TOTAL = 20, OF_CALLER = 5 };

static size_t first_step(const Selection *selection, const HotPath *path) {
    size_t main = 0;
    for (size_t i = 0; i < path->count; i++) {
        const Function *function = &selection->profile->functions.at[path->at[i].function];
        if (selection->mine[path->at[i].function] || (!i && function->kind == FUNCTION_THREAD))
            return i;
        if (!main && strcmp(function->name, "main") == 0) main = i;
    }
    return main;
}

/* Lower for a step that says less: one inside a library, or with its caller's cost. A call from
 * your code to a library, where the path does not come back, says most. */
static double interest(const Selection *selection, const PathStep *step, const PathStep *last_own) {
    const Function *function = &selection->profile->functions.at[step->function];
    double drop = 1 - (double)step[1].inclusive / (double)step->inclusive;
    if (step == last_own || (last_own && step == last_own + 1 && !step->skipped)) return 5;
    return 2 * (selection->mine[step->function] || function->kind != FUNCTION_CODE) +
           selection->mine[step[-1].function] + drop;
}

static void drop_dullest(const Selection *selection, HotPath *path) {
    size_t dullest = 1;
    const PathStep *last_own = NULL;
    array_each(step, path) if (selection->mine[step->function]) last_own = step;
    for (size_t i = 2; i + 1 < path->count; i++)
        if (interest(selection, &path->at[i], last_own) <
            interest(selection, &path->at[dullest], last_own))
            dullest = i;
    path->at[dullest + 1].skipped += path->at[dullest].skipped + 1;
    memmove(path->at + dullest, path->at + dullest + 1,
            (--path->count - dullest) * sizeof *path->at);
}

HotPath find_hot_path(const Selection *selection, size_t most) {
    enum { LONGEST = 2000 };
    Tree tree = tree_build(selection,
                           (TreeShape){.by_call_site = true, .least = selection->total / OF_TOTAL});
    HotPath path = {0};
    for (Id id = tree.at[0].first_child; id != NONE && path.count < LONGEST;
         id = tree.at[id].first_child) {
        const TreeNode *node = &tree.at[id];
        if (path.count && node->inclusive < array_last(&path).inclusive / OF_CALLER) break;
        array_push(&path,
                   (PathStep){node->function, node->call_line, node->inclusive, node->calls, 0});
    }
    array_free(&tree);
    size_t first = first_step(selection, &path);
    if (first) memmove(path.at, path.at + first, (path.count -= first) * sizeof *path.at);
    while (path.count > most && path.count > 2) drop_dullest(selection, &path);
    return path;
}
