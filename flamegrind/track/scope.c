/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/scope.h"

Scope *scope_inside(Tree *tree, const Scope *outer, const struct Region *region) {
    uint64_t path = scope_path(outer->path, region);
    Scope *scope = table_get(&tree->states, 0, path);
    if (scope) return scope;
    scope = tree_take(tree, sizeof *scope);
    *scope = (Scope){.path = path, .depth = outer->depth + 1};
    table_put(&tree->states, 0, path, scope);
    return scope;
}

void scope_add(Tree *tree, Scope *scope, MemberKind kind, size_t index) {
    Members *latest = scope->members[kind];
    if (!latest || latest->end != index) {
        scope->members[kind] = tree_take(tree, sizeof *latest);
        *scope->members[kind] = (Members){.earlier = latest, .start = (uint32_t)index};
    }
    scope->members[kind]->end = (uint32_t)index + 1;
}

void scope_touch(Tree *tree, Scope *scope) {
    if (scope->is_touched) return;
    scope->is_touched = true;
    scope->next_touched = tree->touched;
    tree->touched = scope;
}
