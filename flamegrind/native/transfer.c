/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/transfer.h"

#include "native/count.h"
#include "native/flags.h"
#include "native/link.h"
#include "native/returns.h"
#include "native/targets.h"
#include "track/landing.h"

#define TOP word(&machine.registers.top)
#define CLOCK word(&machine.registers.clock)

static TransferExit *new_exit(const Emitter *it, ExitKind kind, const Transfer *transfer) {
    TransferExit *made =
        (TransferExit *)exit_new(kind, kind == EXIT_CALL ? ASIDE_NOTHING : it->aside);
    *made = (TransferExit){.exit = {.kind = kind, .target = transfer->target},
                           .site = transfer->site,
                           .return_address = transfer->return_address,
                           .transfer = transfer->kind,
                           .checks_tripwire = transfer->checks_tripwire};
    return made;
}

static const Exit *slow_path(const Emitter *it, const Transfer *transfer) {
    return &new_exit(it, EXIT_TRANSFER, transfer)->exit;
}

/* Fills the frame above the top, which stays where it is. `frame` ends up pointing at it. */
static void fill_frame(Emitter *it, const Transfer *call, Register frame, const Exit *slow) {
    Code *code = it->code;
    forget_leaf(it);
    put_load(code, frame, TOP);
    put_with_constant(code, ADD, in(frame), FRAME_SIZE);
    put_store(code, at(frame, FRAME_CALLER), CONTEXT);
    put_with(code, COMPARE, frame, word(&machine.registers.limit));
    branch_to_exit(it, IF_NOT_BELOW, slow);
    put_store(code, at(frame, FRAME_SP), RSP);

    bool is_short = fits_32_bits((int64_t)call->return_address);
    if (is_short) {
        put_store_constant(code, at(frame, FRAME_RETURN_ADDRESS), (int32_t)call->return_address);
    } else {
        put_constant(code, CONTEXT, call->return_address);
        put_store(code, at(frame, FRAME_RETURN_ADDRESS), CONTEXT);
    }
    if (timeline.is_on) {
        put_load(code, CONTEXT, CLOCK);
        put_store(code, at(frame, FRAME_CLOCK), CONTEXT);
    }
    if (!is_short || timeline.is_on) put_load(code, CONTEXT, at(frame, FRAME_CALLER));
}

static void load_link(Emitter *it, const Site *site, Register into, const Exit *slow) {
    put_load(it->code, into, reach_slot(it, site->link_slot, into));
    put_test(it->code, into);
    branch_to_exit(it, IF_EQUAL, slow);
}

/* Leaves the edge to SCRATCH in rcx. On the way to `unknown`, CONTEXT holds the edge's key. */
static void look_up_edge(Code *code, const Site *site, const Exit *unknown) {
    intptr_t edge = (intptr_t)&no_edge;
    put_constant(code, RCX, site_key(site));
    put_with(code, ADD, CONTEXT, in(RCX));
    put_load(code, RCX, in(CONTEXT));
    put_with(code, XOR, RCX, in(SCRATCH));
    put_multiply(code, RCX, EDGE_HASH_FACTOR);
    put_shift_right(code, RCX, EDGE_HASH_SHIFT);
    put_with_constant(code, AND, in(RCX), COUNT_OF(edge_cache) - 1);
    put_load(code, RCX, element(edge_cache, RCX));
    put_with(code, COMPARE, CONTEXT, at(RCX, edge + EDGE_KEY));
    put_branch(code, IF_NOT_EQUAL, exit_stub(unknown));
    put_with(code, COMPARE, SCRATCH, at(RCX, edge + EDGE_TARGET));
    put_branch(code, IF_NOT_EQUAL, exit_stub(unknown));
}

/* With the target in SCRATCH, counts its edge and takes that edge's context. */
static void follow_edge(Emitter *it, const Site *site, const Exit *unknown) {
    Code *code = it->code;
    intptr_t edge = (intptr_t)&no_edge;
    forget_leaf(it);
    put_load(code, RCX, reach_slot(it, site->memo_slot, RCX));
    put_with(code, COMPARE, SCRATCH, at(RCX, edge + EDGE_TARGET));
    put_branch(code, IF_NOT_EQUAL, cache.side.at);
    look_up_edge(&cache.side, site, unknown);
    put_jump(&cache.side, code->at);
    put_with_constant(code, ADD, at(RCX, edge + EDGE_COUNT), 1);
    put_load(code, CONTEXT, at(RCX, edge + EDGE_TO));
}

/* Changes rcx. */
static void check_span_is_short(Emitter *it, const Exit *slow) {
    Code *code = it->code;
    put_load(code, RCX, TOP);
    put_load(code, RCX, at(RCX, FRAME_CLOCK));
    put_multiply(code, RCX, -1);
    put_with(code, ADD, RCX, CLOCK);
    put_with(code, COMPARE, RCX, word(&timeline.resolution));
    branch_to_exit(it, IF_NOT_BELOW, slow);
}

/* Changes rcx, and keeps SCRATCH. */
static void split_short_span(Emitter *it) {
    Code *code = it->code;
    put_store(code, word(&machine.spare), SCRATCH);
    put_load(code, RCX, TOP);
    put_load(code, SCRATCH, CLOCK);
    put_with_constant(code, ADD, in(SCRATCH), SPAN_JOINS);
    put_store(code, at(RCX, FRAME_CLOCK), SCRATCH);
    put_load(code, SCRATCH, word(&machine.spare));
}

static void put_linked_jump(Emitter *it, const Transfer *jump) {
    if (jump->splits_span) claim_flags_and_rcx(it);
    claim_flags(it);
    const Exit *slow = slow_path(it, jump);
    if (jump->splits_span) check_span_is_short(it, slow);
    load_link(it, jump->site, SCRATCH, slow);
    forget_leaf(it);
    put_load(it->code, CONTEXT, in(SCRATCH));
    if (jump->splits_span) split_short_span(it);
}

/* Pushes a frame, takes the callee's context, and leaves that frame in `frame`. */
static void enter_callee(Emitter *it, const Transfer *call, Register frame) {
    Code *code = it->code;
    Exit *slow = &new_exit(it, EXIT_CALL, call)->exit;
    if (call->kind == TRANSFER_CACHED_CALL) {
        if (call->target) put_constant(code, SCRATCH, call->target);
        fill_frame(it, call, RCX, slow);
        follow_edge(it, call->site, slow);
        put_with_constant(code, ADD, TOP, FRAME_SIZE);
        slow->code = near(code->at);
        put_load(code, frame, TOP);
        return;
    }
    fill_frame(it, call, frame, slow);
    if (call->kind == TRANSFER_LINKED_CALL) load_link(it, call->site, CONTEXT, slow);
    put_store(code, TOP, frame);
    slow->code = near(code->at);
}

static void put_way_back(Emitter *it) {
    it->aside = ASIDE_FLAGS;
    it->flags_are_dead = !flags_needed_at(it->draft->run.end, it->draft, it->fragment);
    end_claims(it);
    link_jump(it, put_jump(it->code, NULL), it->draft->run.end);
}

static void put_direct_call(Emitter *it, const Transfer *call) {
    if (call->kind == TRANSFER_CACHED_CALL) claim_flags_and_rcx(it);
    enter_callee(it, call, SCRATCH);
    end_claims(it);
    link_call(it, put_call_from_frame(it->code, SCRATCH), call->target);
    put_way_back(it);
}

static void put_computed_call(Emitter *it, const Transfer *call) {
    enter_callee(it, call, RCX);
    aim_jump(put_call_from_frame(it->code, RCX), cache.side.at);
    it->code = &cache.side;
    put_call_entry(it->code, RCX);
    put_dispatch(it->code);
    it->code = &cache.hot;
    put_way_back(it);
}

/* Sets the flags: below if SCRATCH lies within the function. */
static void compare_with_function(Emitter *it) {
    Address start = function_start(it->function);
    if (fits_32_bits((int64_t)start)) {
        put_address_of(it->code, RCX, at(SCRATCH, -(intptr_t)start));
    } else {
        put_constant(it->code, RCX, -start);
        put_with(it->code, ADD, RCX, in(SCRATCH));
    }
    uint64_t size = it->function->size;
    put_with_constant(it->code, COMPARE, in(RCX), size < INT32_MAX ? (int32_t)size : INT32_MAX);
}

static void check_tripwire(Emitter *it, const Transfer *jump, const Exit *slow) {
    if (!jump->checks_tripwire) return;
    put_with_constant(it->code, COMPARE, TOP, (int32_t)(intptr_t)TRIPWIRE);
    branch_to_exit(it, IF_EQUAL, slow);
}

static void put_cached_jump(Emitter *it, const Transfer *jump, const Exit *slow) {
    uint8_t *stays = NULL;
    if (!it->function->is_stub && it->function->size) {
        compare_with_function(it);
        stays = put_branch(it->code, IF_BELOW, NULL);
    }
    if (jump->splits_span) check_span_is_short(it, slow);
    TransferExit *unknown_edge = new_exit(it, EXIT_TRANSFER, jump);
    unknown_edge->has_edge_key = true;
    follow_edge(it, jump->site, &unknown_edge->exit);
    if (jump->splits_span) split_short_span(it);
    if (stays) aim_jump(stays, it->code->at);
}

static void put_computed_way(Emitter *it, const Transfer *transfer) {
    claim_flags_and_rcx(it);
    Exit *slow = it->slice_exit = &new_exit(it, EXIT_TRANSFER, transfer)->exit;
    count_block(it, RCX);
    it->slice_exit = NULL;
    if (transfer->kind == TRANSFER_CACHED_CALL) {
        put_computed_call(it, transfer);
        return;
    }
    check_tripwire(it, transfer, slow);
    if (transfer->kind == TRANSFER_CACHED_JUMP) put_cached_jump(it, transfer, slow);
    if (transfer->kind == TRANSFER_SWITCH) {
        compare_with_function(it);
        branch_to_exit(it, IF_NOT_BELOW, slow);
    }
    put_dispatch(it->code);
}

static void put_direct_way(Emitter *it, const Way *way) {
    const Transfer *transfer = &way->transfer;
    bool follows = transfer->kind != TRANSFER_NONE;
    if (follows || way->slot != NO_SLOT || block_needs_count(it))
        it->flags_are_dead = !flags_needed_at(transfer->target, it->draft, it->fragment);
    if (follows) claim_flags(it);
    count_block(it, SCRATCH);
    if (way->slot != NO_SLOT) count_slot(it, way->slot, SCRATCH);

    if (transfer->return_address) {
        put_direct_call(it, transfer);
        return;
    }
    if (transfer->kind == TRANSFER_LINKED_JUMP) put_linked_jump(it, transfer);
    end_claims(it);
    if (transfer->kind == TRANSFER_SLOW_JUMP)
        put_jump(it->code, exit_stub(slow_path(it, transfer)));
    else
        link_jump(it, put_jump(it->code, NULL), transfer->target);
}

void put_way(Emitter *it, const Way *way) {
    if (way->transfer.kind == TRANSFER_RETURN) {
        count_block(it, SCRATCH);
        end_claims(it);
        put_return_through_frame(it->code);
    } else if (it->draft->run.target) {
        put_direct_way(it, way);
    } else {
        put_computed_way(it, &way->transfer);
    }
}

void put_call_of_core(Emitter *it) {
    ExitKind kind = it->draft->makes_request ? EXIT_REQUEST : EXIT_SYSCALL;
    TransferExit *made = new_exit(it, kind, &it->plan->exit.transfer);
    made->block = it->block;
    put_jump(it->code, exit_stub(&made->exit));
}

void note_sp(Emitter *it) {
    put_store(it->code, word(&machine.sp_before), RSP);
}

/* Most such loads free an array of variable length, and stay in the frame. */
void check_loaded_sp(Emitter *it) {
    Code *code = it->code;
    claim_flags(it);
    Exit *left_frame = exit_new(EXIT_LOADED_SP, it->aside);
    forget_leaf(it);
    put_load(code, SCRATCH, TOP);
    put_with(code, COMPARE, RSP, at(SCRATCH, FRAME_SP));
    branch_to_exit(it, IF_ABOVE, left_frame);
    put_address_of(code, SCRATCH, at(RSP, PUSH_SLACK));
    put_with(code, COMPARE, SCRATCH, word(&machine.sp_before));
    branch_to_exit(it, IF_BELOW, left_frame);
    end_claims(it);
    left_frame->code = near(code->at);
}
