/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes a tree short enough for a terminal. What is trimmed counts as omitted. */
#ifndef FLAMEGRIND_ANALYSE_TREE_TRIM_H
#define FLAMEGRIND_ANALYSE_TREE_TRIM_H

#include "analyse/tree.h"

/* Sets first_child and next_sibling from the nodes' parents and order. */
void tree_link(Tree *tree);

/* Each node must come after its parent. Siblings keep their order. */
void tree_order_depth_first(Tree *tree);

/* What TreeShape.brief asks for. */
void tree_skip_passages(const Selection *selection, TreeShape shape, Tree *tree);

/* Like tree_build(), with `least` raised until there are at most `most` nodes below the root. */
Tree tree_build_limited(const Selection *selection, TreeShape shape, size_t most);

#endif
