/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/thread.h"

#include "base/text.h"
#include "track/edge.h"
#include "track/region.h"
#include "track/shadow.h"
#include "track/timeline.h"

/* This many finished threads stay apart. Later ones merge by entry function and name, and past as
 * many such groups again, by entry function alone. */
enum { FINISHED_KEPT = 64 };
/* Above the function that a thread was asked to run are clone and start_thread. */
enum { ENTRY_DEPTH = 3 };

ThreadList known_threads;
bool clock_is_running, threads_start_muted, first_thread_starts_muted;
static uint32_t threads_started, finished_apart, named_groups;

Thread *thread_new(const Thread *creator) {
    Thread *thread = host_allocate(sizeof *thread);
    thread->tree = tree_new(threads_start_muted || (!creator && first_thread_starts_muted));
    thread->number = ++threads_started;
    thread->count = 1;
    thread->registers.clock = creator ? creator->registers.clock : 0;
    thread->track.shift = creator ? creator->track.shift : 0;
    *LIST_ADD(known_threads) = thread;
    return thread;
}

static void release(Thread *thread) {
    size_t kept = 0;
    for (size_t i = 0; i < known_threads.count; i++)
        if (known_threads.items[i] != thread) known_threads.items[kept++] = known_threads.items[i];
    known_threads.count = kept;
    tree_release(thread->tree);
    ledger_release(&thread->heap.ledger);
    regions_release(thread);
    host_release(thread, sizeof *thread);
}

void thread_drop_stacks(Thread *thread) {
    if (!thread->stack) return;
    Stack *outermost = thread->stack;
    while (outermost->interrupted) outermost = outermost->interrupted;
    timeline_leave_stack(thread);
    shadow_suspend(thread);
    thread->home->is_home = false;
    bool home_is_left = !thread->home->is_running && thread->home != outermost;
    stack_discard(outermost);
    if (home_is_left) stack_discard(thread->home);
    thread->stack = thread->home = NULL;
}

static void graft_suspended_stacks(const Tree *from, Graft *graft) {
    for (Stack *stack = stacks_latest(); stack; stack = stack->older)
        if (stack->tree == from) stack_graft(stack, graft);
}

static unsigned depth_of(const Context *context) {
    unsigned depth = 0;
    for (; context->parent; context = context->parent) depth++;
    return depth;
}

/* The first function that the start routine calls through a pointer. */
static const Function *entry_function(const Thread *thread) {
    static const Function unknown;
    const Tree *tree = thread->tree;
    for (size_t i = 0; i < tree->edges.count; i++) {
        const Edge *edge = tree->edges.items[i];
        if (edge->how == HOW_CALL && depth_of(edge->from) == ENTRY_DEPTH - 1)
            return edge->to->function;
    }
    return &unknown;
}

static Thread *find_group(const Function *entry, const char *name) {
    for (size_t i = 0; i < known_threads.count; i++) {
        Thread *group = known_threads.items[i];
        if (group->entry == entry && text_equal(group->name, name)) return group;
    }
    return NULL;
}

static void merge_or_keep(Thread *thread) {
    const Function *entry = entry_function(thread);
    Thread *group = find_group(entry, thread->name);
    if (!group && named_groups >= FINISHED_KEPT) {
        thread->name[0] = '\0';
        group = find_group(entry, thread->name);
    }
    if (!group) {
        thread->entry = entry;
        named_groups++;
        return;
    }
    Graft graft = {.into = group->tree};
    graft_costs(&graft, thread->tree);
    ledger_merge(&group->heap.ledger, &thread->heap.ledger, &graft);
    graft_suspended_stacks(thread->tree, &graft);
    timeline_graft(thread, group, &graft);
    graft_end(&graft);
    group->count++;
    release(thread);
}

void thread_finish(Thread *thread) {
    heap_abandon(thread, thread->heap.open.sp);
    regions_close_all(thread);
    thread_drop_stacks(thread);
    thread->is_finished = true;
    if (finished_apart == FINISHED_KEPT) {
        merge_or_keep(thread);
        return;
    }
    finished_apart++;
    tree_retire(thread->tree);
}

void thread_become_only(Thread *thread) {
    heap_forget();
    ledger_release(&thread->heap.ledger);
    heap_zero(thread);
    Graft graft = {.into = tree_new(tree_root(thread->tree)->is_muted)};
    for (size_t i = 0; i < known_threads.count; i++)
        if (known_threads.items[i] != thread) thread_drop_stacks(known_threads.items[i]);
    if (thread->stack) shadow_suspend(thread);
    for (Stack *stack = stacks_latest(); stack; stack = stack->older) stack_graft(stack, &graft);
    graft_end(&graft);

    tree_release(thread->tree);
    thread->tree = graft.into;
    if (thread->stack) shadow_resume(thread, thread->stack);
    regions_apply(thread);
    while (known_threads.count > 1) release(known_threads.items[known_threads.items[0] == thread]);
    thread->number = threads_started = 1;
    finished_apart = named_groups = 0;
}
