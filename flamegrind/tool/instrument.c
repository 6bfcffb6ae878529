/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/instrument.h"

#include "image/object.h"
#include "tool/emit.h"
#include "tool/faults.h"
#include "tool/survey.h"
#include "tool/threads.h"

enum { GUEST_SP = offsetof(VexGuestArchState, guest_RSP) };

static Site *site_of(const Step *step) {
    return site_at(step->function, (int64_t)(step->address - function_start(step->function)));
}

static Function *destination(const Step *from, Address target, Address end) {
    return function_at(target, from->function, target == end ? APPROACH_FALL : APPROACH_JUMP);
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

/* Control goes on in another function, as often as `slot` counts, if there is one. */
static void follow_jump(IRSB *out, const Step *from, Function *callee, Address target,
                        uint32_t slot) {
    Site *site = site_of(from);
    How how = target == function_start(callee) ? HOW_TAIL : HOW_GOING_ON;
    if (slot != NO_SLOT && bind(site, callee, how, slot))
        emit_direct_jump(out, site);
    else
        emit_guarded_jump(out, site, target, NULL);
}

static void go_on(IRSB *out, const Step *from, const Block *block, Address target, Address end) {
    Function *callee = destination(from, target, end);
    if (callee != from->function)
        follow_jump(out, from, callee, target, from->has_side_exit ? NO_SLOT : block->slot);
}

static void copy_exit(IRSB *out, const Survey *survey, const Step *from, IRStmt *exit) {
    Address target = exit->Ist.Exit.dst->Ico.U64;
    Address end = from + 1 < survey->steps + survey->count ? from[1].address : survey->end;
    if (target != from->address && destination(from, target, end) != from->function)
        emit_guarded_jump(out, site_of(from), target, exit->Ist.Exit.guard);
    addStmtToIRSB(out, exit);
}

/* One direction of a branch can be counted, by making it the superblock's last way out. That is the
 * direction that leaves the function, or else the one that leaves a loop, as it is the rarer. */
static void end_with_branch(IRSB *out, const Survey *survey, IRStmt *exit) {
    const Step *last = &survey->steps[survey->count - 1];
    Address side = exit->Ist.Exit.dst->Ico.U64;
    Address taken = side == survey->end ? survey->next : side;
    bool taken_leaves = destination(last, taken, survey->end) != last->function;
    bool fall_leaves = destination(last, survey->end, survey->end) != last->function;
    if (!taken_leaves && !fall_leaves && taken > last->address) {
        addStmtToIRSB(out, exit);
        return;
    }

    Address counted = taken_leaves ? taken : survey->end;
    if (counted == side) {
        exit = IRStmt_Exit(ir_not(out, exit->Ist.Exit.guard), Ijk_Boring, IRConst_U64(survey->next),
                           out->offsIP);
        out->next = ir_word(counted);
    }
    copy_exit(out, survey, last, exit);
    uint32_t slot = block_edge_slot(last->function, survey->last_block, taken_leaves);
    emit_count(out, last->function, slot);
    if (taken_leaves || fall_leaves)
        follow_jump(out, last, destination(last, counted, survey->end), counted, slot);
}

static void end_with_call(IRSB *out, const Survey *survey) {
    const Step *last = &survey->steps[survey->count - 1];
    Site *site = site_of(last);
    /* After a call that is not meant to return, the next function may begin. */
    bool returns_here = function_goes_on(last->function, survey->end);
    Pushed pushed = {survey->sp ? survey->sp : ir_get(out, GUEST_SP),
                     survey->end | (returns_here ? 0 : FRAME_WATCHED)};
    Function *callee =
        survey->next ? function_at(survey->next, last->function, APPROACH_CALL) : NULL;
    if (callee == last->function && survey->next != function_start(callee))
        emit_local_call(out, site, pushed);
    else if (callee && bind(site, callee, HOW_CALL, survey->last_block->slot))
        emit_direct_call(out, site, pushed);
    else
        emit_computed_call(out, site, out->next, pushed);
}

/* Such a jump may start a coroutine, or unwind to a handler. */
static bool jumps_after_sp_load(const Survey *survey) {
    const Step *last = &survey->steps[survey->count - 1];
    return survey->loads_sp && destination(last, survey->next, survey->end) != last->function;
}

static void end_superblock(IRSB *out, const Survey *survey, const IRSB *in) {
    const Step *last = &survey->steps[survey->count - 1];
    switch (survey->ending) {
    case ENDS_PLAINLY:
        if (jumps_after_sp_load(survey))
            emit_guarded_jump(out, site_of(last), survey->next, NULL);
        else
            go_on(out, last, survey->last_block, survey->next, survey->end);
        break;
    case ENDS_BRANCHING:
        end_with_branch(out, survey, in->stmts[survey->branch]);
        break;
    case ENDS_CALLING:
        end_with_call(out, survey);
        break;
    case ENDS_JUMPING:
        emit_computed_jump(out, site_of(last), out->next);
        break;
    case ENDS_RETURNING:
        emit_return(out, out->next, survey->sp ? survey->sp : ir_get(out, GUEST_SP));
        break;
    }
}

static void begin_block(IRSB *out, const Survey *survey, const Step *step, const Block *previous) {
    if (previous) go_on(out, step - 1, previous, step->address, step->address);
    emit_count(out, step->function, step->block->slot);
    emit_clock(out, step->block->count);
    bool makes_request = step->block == survey->last_block && out->jumpkind == Ijk_ClientReq;
    if (step->block->is_cut_short || makes_request)
        emit_mark(out, &fault_marks.block, ir_word((uintptr_t)step->block));
}

static bool is_division(const IRStmt *statement) {
    const IRExpr *value = statement->tag == Ist_WrTmp ? statement->Ist.WrTmp.data : NULL;
    if (!value || value->tag != Iex_Binop) return false;
    IROp operation = value->Iex.Binop.op;
    return operation == Iop_DivModU64to32 || operation == Iop_DivModS64to32 ||
           operation == Iop_DivModU128to64 || operation == Iop_DivModS128to64;
}

static void copy_division(IRSB *out, const Step *step, IRStmt *division) {
    emit_mark(out, &fault_marks.division, ir_word(step->address));
    addStmtToIRSB(out, division);
    emit_quotient_mark(out, division->Ist.WrTmp.tmp);
    emit_mark(out, &fault_marks.division, ir_word(0));
}

/* VEX stores a branch's own address, though it cannot fault and both its ways out store another. */
static bool is_idle(const Survey *survey, const IRStmt *statement, Int ip_offset) {
    if (survey->ending != ENDS_BRANCHING || statement->tag != Ist_Put)
        return statement->tag == Ist_NoOp;
    const IRExpr *value = statement->Ist.Put.data;
    return statement->Ist.Put.offset == ip_offset && value->tag == Iex_Const &&
           value->Iex.Const.con->Ico.U64 == survey->steps[survey->count - 1].address;
}

/* Up to the closing branch, if there is one. */
static void copy_statements(IRSB *out, const Survey *survey, const IRSB *in, Int first) {
    const Step *step = NULL;
    const Block *block = NULL;
    unsigned steps_seen = 0;
    Int end = survey->ending == ENDS_BRANCHING ? survey->branch : in->stmts_used;
    for (Int i = first; i < end; i++) {
        IRStmt *statement = in->stmts[i];
        if (statement->tag == Ist_IMark && steps_seen < survey->count) {
            step = &survey->steps[steps_seen++];
            addStmtToIRSB(out, statement);
            if (step->block) begin_block(out, survey, step, block);
            if (step->block) block = step->block;
        } else if (step && statement->tag == Ist_Exit) {
            copy_exit(out, survey, step, statement);
        } else if (step && is_division(statement)) {
            copy_division(out, step, statement);
        } else if (!is_idle(survey, statement, in->offsIP)) {
            addStmtToIRSB(out, statement);
        }
    }
}

static void notice_sp_load(IRSB *out, const Survey *survey, IRExpr *before) {
    survey->steps[survey->count - 1].function->loads_stack_pointer = true;
    /* As it was before the closing call or return. */
    int64_t undo = survey->ending == ENDS_CALLING ? 1 : survey->ending == ENDS_RETURNING ? -1 : 0;
    emit_sp_load(out, before, ir_add(out, survey->sp, undo * (int64_t)sizeof(Address)));
}

IRSB *instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                 IRType host_word) {
    (void)layout, (void)extents, (void)host, (void)guest_word, (void)host_word;
    static Survey survey;
    if (!is_counting) return in;
    thread_synchronize(closure->tid);
    survey_superblock(in, &survey);
    if (!survey.count) return in;

    IRSB *out = deepCopyIRSBExceptStmts(in);
    /* Before the first instruction comes the check for changed code, which may leave at once. */
    Int first = 0;
    for (; in->stmts[first]->tag != Ist_IMark; first++)
        if (in->stmts[first]->tag != Ist_NoOp) addStmtToIRSB(out, in->stmts[first]);
    if (closure->nraddr != closure->readdr) emit_redirection(out, closure->readdr);
    IRExpr *sp_before = survey.loads_sp ? ir_get(out, GUEST_SP) : NULL;

    copy_statements(out, &survey, in, first);
    if (survey.last_block->is_cut_short) emit_mark(out, &fault_marks.block, ir_word(0));
    if (survey.loads_sp) notice_sp_load(out, &survey, sp_before);
    end_superblock(out, &survey, in);
    return out;
}
