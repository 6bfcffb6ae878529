/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "views/browse/hierarchy.h"

#include "analyse/tree_trim.h"

/* The tree is built at once, so that opening a node takes no time. Its size bounds that wait. */
enum { MOST_NODES = 50000 };

/* Shares in percent: what is in sight at first. */
static const double NOTABLE_COST = 5, NOTABLE_CHANGE = 0.5;

static Hierarchy hierarchy_of_run(const Report *report, HierarchyShape shape) {
    return (Hierarchy){
        .tree = tree_build(report->selection, (TreeShape){.inverted = shape.inverted,
                                                          .by_call_site = shape.by_call_site,
                                                          .fold_libraries = shape.folded,
                                                          .least = report_least(report, 0),
                                                          .most = MOST_NODES})};
}

static Hierarchy hierarchy_of_changes(const Comparison *comparison, HierarchyShape shape) {
    TreeChanges whole = shape.folded ? folded_tree_changes(comparison) : tree_changes(comparison);
    if (shape.inverted) {
        TreeChanges top_down = whole;
        whole = inverted_changes(comparison, &top_down, self_change, 1, MOST_NODES);
        array_free(&top_down);
    }
    size_t left_out;
    TreeLimits limits = {.most = SIZE_MAX, .libraries = true};
    Hierarchy hierarchy = {.changes = changed_subtree(comparison, &whole, limits, &left_out)};
    array_free(&whole);
    array_each(change, &hierarchy.changes) {
        Id function = change->depth ? comparison->matches.at[change->match].function[AFTER] : NONE;
        array_push(&hierarchy.tree, (TreeNode){.function = function,
                                               .parent = change->parent,
                                               .depth = change->depth,
                                               .inclusive = change->inclusive[AFTER],
                                               .self = change->self[AFTER],
                                               .inlined = change->inlined});
    }
    tree_link(&hierarchy.tree);
    return hierarchy;
}

Hierarchy hierarchy_new(const Report *report, const Comparison *comparison, HierarchyShape shape) {
    Hierarchy hierarchy =
        comparison ? hierarchy_of_changes(comparison, shape) : hierarchy_of_run(report, shape);
    hierarchy.open = allocate(hierarchy.tree.count, sizeof *hierarchy.open);
    for (Id id = hierarchy.tree.count; id-- > 1;) {
        const TreeNode *node = &hierarchy.tree.at[id];
        bool notable = comparison
                           ? percent_of(change_size(hierarchy.changes.at[id].inclusive),
                                        comparison->total[BEFORE]) >= NOTABLE_CHANGE
                           : percent_of(node->inclusive, report->selection->total) >= NOTABLE_COST;
        hierarchy.open[node->parent] |= notable || hierarchy.open[id];
    }
    hierarchy.open[0] = true;
    return hierarchy;
}

void hierarchy_free(Hierarchy *hierarchy) {
    free_each(hierarchy->tree.at, hierarchy->changes.at, hierarchy->open);
}

Id hierarchy_find(const Hierarchy *hierarchy, const Ids *functions) {
    const TreeNode *nodes = hierarchy->tree.at;
    Id at = 0, child = NONE;
    array_each(function, functions) {
        child = nodes[at].first_child;
        while (child != NONE && nodes[child].function != *function)
            child = nodes[child].next_sibling;
        if (child != NONE) at = child;
    }
    return child;
}
