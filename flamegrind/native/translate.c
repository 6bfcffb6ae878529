/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/translate.h"

#include "native/copy.h"
#include "native/count.h"
#include "native/flags.h"
#include "native/link.h"
#include "native/probe.h"
#include "native/returns.h"
#include "native/transfer.h"
#include "tool/counting.h"

enum { NO_POINT = UINT32_MAX };

/* The first place in the body where no flag matters, given those that matter after it. */
static unsigned first_dead_point(const Draft *draft, unsigned needed) {
    unsigned point = needed ? NO_POINT : draft->body;
    for (unsigned i = draft->body; i-- > 0;) {
        needed = flags_before(&draft->instructions[i], needed);
        if (!needed) point = i;
    }
    return point;
}

/* A computed transfer claims the flags anyway, and can stop the thread only there. */
static bool counts_at_its_end(const Emitter *it) {
    return !it->draft->run.target && it->plan->exit.transfer.kind != TRANSFER_RETURN;
}

/* Where counting is cheapest. NO_POINT leaves it to the block's end. */
static unsigned choose_count_point(const Emitter *it) {
    const Draft *draft = it->draft;
    const Run *run = &draft->run;
    if (!block_needs_count(it) || counts_at_its_end(it)) return NO_POINT;
    unsigned point = first_dead_point(draft, ALL_FLAGS);
    if (point != NO_POINT || run->flow != FLOW_BRANCH) return point;
    return first_dead_point(draft, draft_closing(draft)->flags_read |
                                       flags_needed_at(run->target, draft, it->fragment) |
                                       flags_needed_at(run->end, draft, it->fragment));
}

static void count_here(Emitter *it, bool flags_are_dead) {
    take_back_registers_lent(it);
    it->flags_are_dead = flags_are_dead;
    count_block(it, SCRATCH);
    end_claims(it);
}

static void put_body(Emitter *it) {
    const Draft *draft = it->draft;
    if (draft->may_change) {
        check_for_changes(it);
        it->flags_are_dead = !first_dead_point(draft, ALL_FLAGS);
        if (!counts_at_its_end(it) && !draft_starts_with_popf(draft)) count_block(it, SCRATCH);
        end_claims(it);
    }
    if (draft_starts_with_popf(draft)) check_popped_flags(it);
    if (it->plan->allocator.action) put_entry_probe(it);
    if (it->plan->loads_sp) note_sp(it);
    unsigned count_point = choose_count_point(it);
    for (unsigned i = 0; i <= draft->body; i++) {
        if (i == count_point) count_here(it, true);
        if (i < draft->body) copy_instruction(it, i);
    }
    take_back_registers_lent(it);
    if (it->plan->loads_sp) check_loaded_sp(it);
}

static void put_branch_and_ways(Emitter *it, const Instruction *branch) {
    const Way *taken = &it->plan->exit;
    uint8_t *jump = branch->kind == INSTRUCTION_LOOP
                        ? put_loop(it->code, branch->opcode, NULL)
                        : put_branch(it->code, branch->condition, NULL);
    if (taken->slot == NO_SLOT && taken->transfer.kind == TRANSFER_NONE) {
        link_jump(it, jump, taken->transfer.target);
    } else {
        aim_jump(jump, cache.side.at);
        Emitter side = *it;
        side.code = &cache.side;
        put_way(&side, taken);
    }
    put_way(it, &it->plan->fallen);
}

static void put_ending(Emitter *it) {
    const Instruction *closing = draft_closing(it->draft);
    switch (closing ? closing->kind : INSTRUCTION_JUMP) {
    case INSTRUCTION_BRANCH:
    case INSTRUCTION_LOOP:
        count_here(it, false);
        put_branch_and_ways(it, closing);
        return;
    case INSTRUCTION_SYSCALL:
        count_here(it, false);
        put_call_of_core(it);
        return;
    case INSTRUCTION_REPEAT:
        count_here(it, false);
        copy_repeat(it);
        if (it->block) count_repeats(it);
        break;
    case INSTRUCTION_COMPUTED_JUMP:
        copy_target_to_scratch(it);
        break;
    case INSTRUCTION_COMPUTED_CALL:
        copy_target_to_scratch(it);
        copy_push_of_return_address(it);
        break;
    case INSTRUCTION_CALL:
        copy_push_of_return_address(it);
        break;
    case INSTRUCTION_RETURN:
        copy_return_address_to_scratch(it, it->plan->exit.transfer.kind != TRANSFER_RETURN);
        break;
    default:
        break;
    }
    put_way(it, &it->plan->exit);
}

static void plan_nothing(const Run *run, Plan *plan) {
    plan->steps[0].function = NULL;
    plan->last_block = NULL;
    plan->allocator.action = HEAP_NONE;
    plan->loads_sp = false;
    plan->exit = (Way){NO_SLOT, {.target = run->target}};
    plan->fallen = (Way){NO_SLOT, {.target = run->end}};
}

static Draft draft;
static Plan plan;
static const Fragment *latest; /* the one whose hot code is last */
static size_t blocks_made, new_blocks_made;

static void plan_block(void) {
    (is_counting ? plan_run : plan_nothing)(&draft.run, &plan);
    blocks_made++;
}

/* The drafted block becomes the end of `it->fragment`. */
static void put_block(Emitter *it) {
    *it = (Emitter){.code = &cache.hot,
                    .draft = &draft,
                    .plan = &plan,
                    .fragment = it->fragment,
                    .function = plan.steps[0].function,
                    .block = plan.last_block,
                    .leaf = it->leaf};
    Address start = draft.run.steps[0].address;
    fragment_depends_on(it->fragment, start, draft.run.end - start);
    put_body(it);
    put_ending(it);
}

static void begin_fragment(Emitter *it, Fragment *fragment, bool is_fallen_into) {
    const Function *function = plan.steps[0].function;
    bool has_call_entry =
        !is_fallen_into && function && function_start(function) == fragment->address;
    if (has_call_entry) put_call_entry(&cache.hot, SCRATCH);
    fragment_begin(fragment, cache.hot.at);
    fragment->has_call_entry = has_call_entry;
    latest = it->fragment = fragment;
    forget_leaf(it);
}

/* Goes on with the next block, if control is known to fall into it. One that has no other way in
 * needs no fragment of its own, and so finds the registers as this block leaves them. A return must
 * come to a fragment's start, which is where discarding it takes effect. */
static bool extend(Emitter *it) {
    Exit *link = it->last_link;
    if (!link || !link->falls || !cache_has_room()) return false;
    Fragment *next = fragment_at(link->target);
    if (!next->is_fallen_into) return false;
    bool follows_branch = draft.run.flow == FLOW_BRANCH;
    draft_read(&draft, next->address);
    if (!draft.run.count || !link_fall_through(link, latest)) return false;
    plan_block();
    if (follows_branch && !next->is_joined && !draft.may_change)
        fragment_depends_on(next, next->address, 1);
    else
        begin_fragment(it, next, true);
    return true;
}

static void make_way_to_vex(Fragment *fragment) {
    Exit *exit = exit_new(EXIT_FOR_VEX, ASIDE_NOTHING);
    exit->target = fragment->address;
    fragment_begin(fragment, exit_stub(exit));
    fragment_depends_on(fragment, fragment->address, 1);
    fragment->is_for_vex = true;
}

/* Returns whether that did away with the link. */
static bool make_code(Fragment *fragment, Exit *link) {
    draft_read(&draft, fragment->address);
    if (!draft.run.count) {
        make_way_to_vex(fragment);
        return false;
    }
    bool is_fallen_into = link && link_fall_through(link, latest);
    Emitter it;
    plan_block();
    begin_fragment(&it, fragment, is_fallen_into);
    do put_block(&it);
    while (extend(&it));
    return is_fallen_into;
}

const Fragment *fragment_for(Address address, Exit *link) {
    if (!cache_has_room()) {
        fragments_forget();
        link = NULL;
    }
    Fragment *fragment = fragment_at(address);
    new_blocks_made += !fragment->is_fallen_into && !fragment->is_joined;
    if (link || !fragment->code) link_note_arrival(link, fragment);
    if (!fragment->code && make_code(fragment, link)) link = NULL;
    if (link) link_complete(link, fragment);
    return fragment;
}

void lay_out_if_due(uint64_t work) {
    enum { STALE_SHARE = 16, MOST_WORK_PER_BLOCK = 8000 };
    static uint64_t work_done, work_per_block = 250;
    work_done += work;
    if (work_done < work_per_block * blocks_made || new_blocks_made <= blocks_made / STALE_SHARE)
        return;
    if (work_per_block < MOST_WORK_PER_BLOCK) work_per_block *= 4;
    work_done = blocks_made = new_blocks_made = 0;
    fragments_forget_code();
}
