/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/translate.h"

#include "native/copy.h"
#include "native/count.h"
#include "native/flags.h"
#include "native/link.h"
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

/* Where counting is cheapest. NO_POINT leaves it to the block's end. */
static unsigned choose_count_point(const Emitter *it) {
    const Draft *draft = it->draft;
    const Run *run = &draft->run;
    if (!block_needs_count(it)) return NO_POINT;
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
        count_here(it, !first_dead_point(draft, ALL_FLAGS));
    }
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
        link_to(it, jump, taken->transfer.target);
    } else {
        aim_jump(jump, cache.side.at);
        it->code = &cache.side;
        put_way(it, taken);
        it->code = &cache.hot;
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
    plan->loads_sp = false;
    plan->exit = (Way){NO_SLOT, {.target = run->target}};
    plan->fallen = (Way){NO_SLOT, {.target = run->end}};
}

static Fragment *make_fragment(const Draft *draft, Address address) {
    static Plan plan;
    (is_counting ? plan_run : plan_nothing)(&draft->run, &plan);
    Emitter it = {.code = &cache.hot,
                  .draft = draft,
                  .plan = &plan,
                  .fragment = fragment_begin(address, cache.hot.at),
                  .function = plan.steps[0].function,
                  .block = plan.last_block};
    fragment_depends_on(it.fragment, address, draft->run.end - address);
    put_body(&it);
    put_ending(&it);
    return it.fragment;
}

static Fragment *make_way_to_vex(Address address) {
    Exit *exit = exit_new(EXIT_FOR_VEX, ASIDE_NOTHING);
    exit->target = address;
    Fragment *fragment = fragment_begin(address, exit_stub(exit));
    fragment_depends_on(fragment, address, 1);
    fragment->is_for_vex = true;
    return fragment;
}

const Fragment *fragment_for(Address address, Exit *link) {
    static Draft draft;
    static const Fragment *latest; /* the one whose hot code is last */
    const Fragment *fragment = fragment_find(address);
    if (!fragment) {
        if (!cache_has_room()) {
            fragments_forget();
            link = NULL;
        }
        draft_read(&draft, address);
        if (draft.run.count && link && link_fall_through(link, latest)) link = NULL;
        if (draft.run.count)
            fragment = latest = make_fragment(&draft, address);
        else
            fragment = make_way_to_vex(address);
    }
    if (link) link_complete(link, fragment);
    return fragment;
}
