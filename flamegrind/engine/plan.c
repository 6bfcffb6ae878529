/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/plan.h"

#include "cpu/cpu.h"
#include "image/object.h"
#include "track/heap.h"
#include "track/timeline.h"

/* An instruction that passes control on. */
typedef struct Source {
    Function *function;
    Address address, end;
} Source;

static Address step_end(const Run *run, unsigned step) {
    return step + 1 < run->count ? run->steps[step + 1].address : run->end;
}

static Source source_at(const Run *run, const Plan *plan, unsigned step) {
    return (Source){plan->steps[step].function, run->steps[step].address, step_end(run, step)};
}

static Site *site_of(Source from) {
    return site_at(from.function, (int64_t)(from.address - function_start(from.function)));
}

static Function *destination(Source from, Address target) {
    return function_at(target, from.function, target == from.end ? APPROACH_FALL : APPROACH_JUMP);
}

static bool leaves_function(Source from, Address target) {
    return destination(from, target) != from.function;
}

/* Some calls only push their address: to read it, or for a retpoline to replace it. */
static bool only_pushes(const Run *run, const Function *caller) {
    bool is_near = run->target - run->end < CPU_LONGEST_PATTERN || caller->is_stub;
    return run->target == run->end || (is_near && cpu_retpoline_label(code_at(run->target)));
}

static BlockEnd find_end(const Run *run, const Function *last) {
    Cursor code = {(const uint8_t *)run->steps[0].address, (const uint8_t *)run->end};
    switch (run->flow) {
    case FLOW_RETURN:
        return cpu_retpoline_label(code) == RETPOLINE_JUMP ? END_COMPUTED : END_RETURN;
    case FLOW_CALL:
        if (!only_pushes(run, last)) return END_CALL;
        break;
    case FLOW_BRANCH:
        return run->target == run->end ? END_FALL : END_BRANCH;
    case FLOW_REPEAT:
        return END_REPEAT;
    case FLOW_FAULT:
        return END_FAULT;
    default:
        break;
    }
    if (!run->target) return END_COMPUTED;
    return run->target == run->end ? END_FALL : END_JUMP;
}

static void add_block(const Run *run, Plan *plan, unsigned first, unsigned end, BlockEnd how) {
    uint8_t lengths[LONGEST_BLOCK];
    PriceId prices[LONGEST_BLOCK];
    for (unsigned i = first; i < end; i++) {
        lengths[i - first] = (uint8_t)(step_end(run, i) - run->steps[i].address);
        prices[i - first] = run->steps[i].price;
    }
    Function *function = plan->steps[first].function;
    Address start = function_start(function);
    int64_t target = how == END_JUMP || how == END_BRANCH ? (int64_t)(run->target - start) : 0;
    size_t known = function->slots.count;
    Block *block = plan->last_block = plan->steps[first].block =
        block_find_priced(function, (int64_t)(run->steps[first].address - start), lengths, prices,
                          end - first, how, target);
    if (function->slots.count == known) return;
    block->is_cut_short =
        end == run->count && how == END_FALL && run->flow != FLOW_SYSTEM && run->flow != FLOW_CALL;
    function_will_run(function, block->offset, block_offset(block, block->count));
}

static void find_blocks(const Run *run, Plan *plan) {
    PlannedStep *steps = plan->steps;
    Function *function = function_at(run->steps[0].address, NULL, APPROACH_FALL);
    for (unsigned i = 0; i < run->count; i++) {
        if (i) function = function_after(function, run->steps[i].address);
        steps[i].function = function;
        steps[i].block = NULL;
    }
    unsigned first = 0;
    for (unsigned end = 1; end < run->count; end++) {
        if (!run->steps[end - 1].may_leave && steps[end].function == steps[first].function)
            continue;
        add_block(run, plan, first, end, END_FALL);
        first = end;
    }
    add_block(run, plan, first, run->count, find_end(run, function));
}

/* Lets a counter count the site's calls too. It cannot if the callee may be unloaded or needs the
 * helper, or if the code was rewritten to call something else. */
static bool bind(Site *site, Function *callee, How how, uint32_t slot) {
    if (callee->object != site->function->object || (callee->triggers & NEEDS_WATCHING))
        return false;
    if (!site_bind(site, callee, (uint8_t)how)) return false;
    site->function->slots.items[slot].site = site;
    return true;
}

static bool splits_span(const Function *function) {
    return timeline.is_on && !function->passes_through;
}

static Transfer slow_jump_to(Source from, Address target) {
    return (Transfer){.kind = TRANSFER_SLOW_JUMP, .site = site_of(from), .target = target};
}

/* Control goes to `target` as often as `slot` counts, if there is one. */
static Transfer go_to(Source from, Address target, uint32_t slot) {
    Function *callee = destination(from, target);
    if (callee == from.function) return (Transfer){.target = target};
    Transfer transfer = slow_jump_to(from, target);
    How how = target == function_start(callee) ? HOW_TAIL : HOW_GOING_ON;
    if (slot != NO_SLOT && bind(transfer.site, callee, how, slot)) {
        transfer.kind = TRANSFER_LINKED_JUMP;
        transfer.splits_span = splits_span(from.function);
    }
    return transfer;
}

static Transfer go_on(const Run *run, const Plan *plan, unsigned step, const Block *block,
                      Address target) {
    return go_to(source_at(run, plan, step), target,
                 run->steps[step].may_leave ? NO_SLOT : block->slot);
}

Transfer plan_side_exit(const Run *run, const Plan *plan, unsigned step, Address target) {
    Source from = source_at(run, plan, step);
    return target == from.address ? (Transfer){.target = target} : go_to(from, target, NO_SLOT);
}

/* One direction of a branch is counted: the one that leaves the function, or else the one that
 * leaves a loop, as it is the rarer. */
static void plan_branch(Plan *plan, Source from, Address target) {
    bool taken_leaves = leaves_function(from, target),
         fall_leaves = leaves_function(from, from.end);
    if (taken_leaves || fall_leaves || target <= from.address) {
        Way *counted = taken_leaves ? &plan->exit : &plan->fallen;
        counted->slot = block_edge_slot(from.function, plan->last_block, taken_leaves);
    }
    plan->exit.transfer = go_to(from, target, plan->exit.slot);
    plan->fallen.transfer = go_to(from, from.end, plan->fallen.slot);
}

static Transfer plan_call(Source from, Address target, uint32_t slot) {
    /* After a call that is not meant to return, the next function may begin. */
    bool returns_here = function_goes_on(from.function, from.end);
    Transfer call = {.kind = TRANSFER_CACHED_CALL,
                     .site = site_of(from),
                     .target = target,
                     .return_address = from.end | (returns_here ? 0 : FRAME_WATCHED)};
    Function *callee = target ? function_at(target, from.function, APPROACH_CALL) : NULL;
    if (callee == from.function && target != function_start(callee))
        call.kind = TRANSFER_LOCAL_CALL;
    else if (callee && bind(call.site, callee, HOW_CALL, slot))
        call.kind = TRANSFER_LINKED_CALL;
    else
        site_add_memo(call.site);
    return call;
}

/* Most computed jumps serve a switch and stay in their function, which is cheap to check. One that
 * proves to be a tail call is planned again, to use the edge cache. */
static Transfer plan_computed_jump(Source from) {
    const Function *function = from.function;
    Site *site = site_of(from);
    bool is_switch = !function->is_stub && function->size && site->jumps_out < JUMPS_OUT_OFTEN;
    if (!is_switch) site_add_memo(site);
    return (Transfer){.kind = is_switch ? TRANSFER_SWITCH : TRANSFER_CACHED_JUMP,
                      .site = site,
                      .checks_tripwire = function->loads_stack_pointer,
                      .splits_span = !is_switch && splits_span(function)};
}

static void plan_ways_out(const Run *run, Plan *plan) {
    Source from = source_at(run, plan, run->count - 1);
    Transfer *exit = &plan->exit.transfer;
    plan->exit = plan->fallen = (Way){.slot = NO_SLOT};
    switch (plan->last_block->end) {
    case END_BRANCH:
        plan_branch(plan, from, run->target);
        break;
    case END_CALL:
        *exit = plan_call(from, run->target, plan->last_block->slot);
        plan->sp_undo = CPU_CALL_PUSHES;
        break;
    case END_COMPUTED:
        *exit = plan_computed_jump(from);
        break;
    case END_RETURN:
        exit->kind = TRANSFER_RETURN;
        plan->sp_undo = -CPU_CALL_PUSHES;
        break;
    default:
        /* After a load of the stack pointer, a jump may start a coroutine or unwind to a handler.
         */
        if (run->loads_sp && leaves_function(from, run->target))
            *exit = slow_jump_to(from, run->target);
        else
            *exit = go_on(run, plan, run->count - 1, plan->last_block, run->target);
        if (run->flow == FLOW_BRANCH) plan->fallen = plan->exit;
    }
}

void plan_run(const Run *run, Plan *plan) {
    find_blocks(run, plan);
    const Block *previous = NULL;
    for (unsigned i = 0; i < run->count; i++) {
        PlannedStep *step = &plan->steps[i];
        if (!step->block) continue;
        step->entry =
            previous ? go_on(run, plan, i - 1, previous, run->steps[i].address) : (Transfer){0};
        previous = step->block;
    }
    const Function *first = plan->steps[0].function;
    bool is_watched = heap_is_watched() && run->steps[0].address == function_start(first);
    plan->allocator = allocator_named(is_watched && !first->is_stub ? first->symbol : NULL,
                                      first->object ? first->object->path : "");
    plan->loads_sp = run->loads_sp;
    plan->sp_undo = 0;
    if (run->loads_sp) plan->steps[run->count - 1].function->loads_stack_pointer = true;
    plan_ways_out(run, plan);
}
