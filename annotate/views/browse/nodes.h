/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the call tree and the flame graph share. A row's index is its node in the hierarchy. */
#ifndef FLAMEGRIND_VIEWS_BROWSE_NODES_H
#define FLAMEGRIND_VIEWS_BROWSE_NODES_H

#include "views/browse/browser.h"

/* That of the page that is shown. */
Hierarchy *this_hierarchy(Browser *browser);

/* Also sets the fields and the title. */
void start_nodes(Browser *browser);
Row node_row(Browser *browser, const Hierarchy *hierarchy, Id id);
Words node_words(Browser *browser, const Row *row);
const char *describe_node(Browser *browser, const Row *row);

/* Page.find: the node that was selected last, if it is of the spot's function. A library's function
 * that is folded away unfolds the tree. */
const Row *find_node(Browser *browser, Spot spot);

/* Notes the selected node in the browser's trail. */
void leave_trail(Browser *browser);

#endif
