/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/ancestry.h"

#include "track/group.h"

static Context *innermost;
static int32_t gap_marks;

static void mark(Context *context, bool is_marked) {
    context->is_marked = is_marked;
    int change = is_marked ? 1 : -1;
    if (context->how == HOW_GAP) gap_marks += change;
    if (!context->function) return;
    context->function->marks += change;
    group_leader(context->function)->group_marks += change;
}

static void move_marks(Context *to) {
    Context *shared = to;
    for (; shared && !shared->is_marked; shared = shared->parent) mark(shared, true);
    for (; innermost != shared; innermost = innermost->parent) mark(innermost, false);
    innermost = to;
}

bool ancestry_has(Context *context, const Function *function) {
    if (context != innermost) move_marks(context);
    return (function ? function->marks : gap_marks) != 0;
}

bool ancestry_has_group(Context *context, const Function *leader) {
    if (context != innermost) move_marks(context);
    return leader->group_marks != 0;
}

void ancestry_forget(void) {
    move_marks(NULL);
}
