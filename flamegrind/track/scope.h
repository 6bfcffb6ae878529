/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A tree's contexts, sorted by the regions that they lie in. A program that zeroes its costs for
 * each request, and names a region after each, has ever more contexts of which ever fewer ran. A
 * scope can only be entered through regions_apply, so zeroing need visit only those that it has
 * touched. */
#ifndef FLAMEGRIND_SCOPE_H
#define FLAMEGRIND_SCOPE_H

#include "track/context.h"

typedef enum MemberKind { MEMBER_CONTEXT, MEMBER_EDGE, MEMBER_CHARGE, MEMBER_KINDS } MemberKind;

/* Some neighbours in one of the tree's lists. */
typedef struct Members {
    struct Members *earlier;
    uint32_t start, end;
} Members;

typedef struct Scope {
    uint64_t path;  /* stands for its regions, in order */
    uint32_t depth; /* how many they are */
    bool is_touched;
    struct Scope *next_touched;
    Members *members[MEMBER_KINDS];
} Scope;

static inline uint64_t scope_path(uint64_t outer_path, const struct Region *region) {
    return hash_mix(outer_path, (uintptr_t)region);
}

/* A context that is in a region has its scope in the word before it. */
static inline Scope *scope_of(const Tree *tree, const Context *context) {
    return context->is_in_region ? ((Scope *const *)context)[-1] : tree->outside;
}

Scope *scope_inside(Tree *tree, const Scope *outer, const struct Region *region);
/* Adds the item with this index in the tree's list of its kind. */
void scope_add(Tree *tree, Scope *scope, MemberKind kind, size_t index);
void scope_touch(Tree *tree, Scope *scope);

#endif
