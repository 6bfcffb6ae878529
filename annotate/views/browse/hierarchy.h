/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tree that the call tree and the flame graph show, of one run or of a comparison. */
#ifndef FLAMEGRIND_VIEWS_BROWSE_HIERARCHY_H
#define FLAMEGRIND_VIEWS_BROWSE_HIERARCHY_H

#include "analyse/tree.h"
#include "compare/changes.h"

typedef struct {
    bool inverted, folded, by_call_site;
} HierarchyShape;

typedef struct {
    Tree tree;           /* the new run's functions and costs; a function that is gone is NONE */
    TreeChanges changes; /* in a comparison, one for each node */
    bool *open;          /* per node: whether its children are listed */
} Hierarchy;

/* `comparison` may be NULL. The nodes above what matters most start open. */
Hierarchy hierarchy_new(const Report *report, const Comparison *comparison, HierarchyShape shape);
void hierarchy_free(Hierarchy *hierarchy);

/* The node that these functions lead to from the root, or NONE. Folded frames may be among them. */
Id hierarchy_find(const Hierarchy *hierarchy, const Ids *functions);

#endif
