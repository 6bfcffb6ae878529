/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "vex/instrument.h"

#include "core/internals.h"
#include "engine/faults.h"
#include "sim/machine.h"
#include "tool/counting.h"
#include "tool/schedule.h"
#include "vex/emit.h"
#include "vex/simulate.h"

typedef struct Translation {
    const IRSB *in;
    IRSB *out;
    Survey survey;
    Plan plan;
    Feed feed;
} Translation;

static void copy_exit(Translation *it, unsigned step, IRStmt *exit) {
    Transfer transfer =
        plan_side_exit(&it->survey.run, &it->plan, step, exit->Ist.Exit.dst->Ico.U64);
    if (transfer.kind != TRANSFER_NONE) emit_slow_jump(it->out, &transfer, exit->Ist.Exit.guard);
    addStmtToIRSB(it->out, exit);
}

static void take_way(Translation *it, const Way *way) {
    if (way->slot != NO_SLOT)
        emit_count(it->out, it->plan.steps[it->survey.run.count - 1].function, way->slot);
    emit_transfer(it->out, &way->transfer, it->survey.sp);
}

/* Only the superblock's last way out can have code of its own, so that must be the counted one. */
static void end_with_branch(Translation *it) {
    IRStmt *exit = it->in->stmts[it->survey.branch];
    const Run *run = &it->survey.run;
    bool counts_taken = it->plan.exit.slot != NO_SLOT;
    if (!counts_taken && it->plan.fallen.slot == NO_SLOT) {
        addStmtToIRSB(it->out, exit);
        return;
    }
    Address counted = counts_taken ? run->target : run->end;
    if (exit->Ist.Exit.dst->Ico.U64 == counted) {
        exit = IRStmt_Exit(ir_not(it->out, exit->Ist.Exit.guard), Ijk_Boring,
                           IRConst_U64(counts_taken ? run->end : run->target), it->out->offsIP);
        it->out->next = ir_word(counted);
    }
    copy_exit(it, run->count - 1, exit);
    take_way(it, counts_taken ? &it->plan.exit : &it->plan.fallen);
}

static void begin_block(Translation *it, const PlannedStep *step) {
    IRSB *out = it->out;
    emit_transfer(out, &step->entry, NULL);
    emit_count(out, step->function, step->block->slot);
    emit_clock(out, step->block->count);
    bool makes_request = step->block == it->plan.last_block && out->jumpkind == Ijk_ClientReq;
    if (step->block->is_cut_short || makes_request)
        emit_mark(out, &fault_marks.block, ir_word((uintptr_t)step->block));
}

static bool is_division(const IRStmt *statement) {
    const IRExpr *value = statement->tag == Ist_WrTmp ? statement->Ist.WrTmp.data : NULL;
    return value && value->tag == Iex_Binop && guest_may_trap(value->Iex.Binop.op);
}

static void copy_division(IRSB *out, Address address, IRStmt *division) {
    emit_mark(out, &fault_marks.division, ir_word(address));
    addStmtToIRSB(out, division);
    emit_quotient_mark(out, division->Ist.WrTmp.tmp);
    emit_mark(out, &fault_marks.division, ir_word(0));
}

/* VEX stores a branch's own address, though it cannot fault and both its ways out store another. */
static bool is_idle(const Run *run, const IRStmt *statement, Int ip_offset) {
    if (run->flow != FLOW_BRANCH || statement->tag != Ist_Put) return statement->tag == Ist_NoOp;
    const IRExpr *value = statement->Ist.Put.data;
    return statement->Ist.Put.offset == ip_offset && value->tag == Iex_Const &&
           value->Iex.Const.con->Ico.U64 == run->steps[run->count - 1].address;
}

/* Up to the closing branch, if there is one. */
static void copy_statements(Translation *it, Int first) {
    const Run *run = &it->survey.run;
    unsigned begun = 0;
    Int end = run->flow == FLOW_BRANCH ? it->survey.branch : it->in->stmts_used;
    for (Int i = first; i < end; i++) {
        IRStmt *statement = it->in->stmts[i];
        if (is_simulating()) feed_statement(&it->feed, i);
        if (statement->tag == Ist_IMark && begun < run->count) {
            const PlannedStep *step = &it->plan.steps[begun++];
            addStmtToIRSB(it->out, statement);
            if (step->block) begin_block(it, step);
            if (is_simulating())
                feed_instruction(&it->feed, statement->Ist.IMark.addr, statement->Ist.IMark.len);
        } else if (begun && statement->tag == Ist_Exit) {
            copy_exit(it, begun - 1, statement);
        } else if (begun && is_division(statement)) {
            copy_division(it->out, run->steps[begun - 1].address, statement);
        } else if (!is_idle(run, statement, it->in->offsIP)) {
            addStmtToIRSB(it->out, statement);
        }
    }
}

void instrument_start(void) {
    /* Chasing runs instructions that the program would skip; unrolling repeats them in one block.
     */
    VG_(clo_vex_control).guest_chase = False;
    VG_(clo_vex_control).iropt_unroll_thresh = 0;
    VG_(clo_sim_hints) |= GUEST_SIM_HINTS;
}

IRSB *instrument(VgCallbackClosure *closure, IRSB *in) {
    static Translation it;
    if (!is_counting) return in;
    thread_synchronize(closure->tid);
    survey_superblock(in, &it.survey);
    if (!it.survey.run.count) return in;
    it.in = in;
    IRSB *out = it.out = deepCopyIRSBExceptStmts(in);
    if (is_simulating()) feed_begin(&it.feed, in, out, &it.survey);
    plan_run(&it.survey.run, &it.plan);

    /* Before the first instruction comes the check for changed code, which may leave at once. */
    Int first = 0;
    for (; in->stmts[first]->tag != Ist_IMark; first++)
        if (in->stmts[first]->tag != Ist_NoOp) addStmtToIRSB(out, in->stmts[first]);
    if (closure->nraddr != closure->readdr) emit_redirection(out, closure->readdr);
    if (it.plan.allocator.action) emit_allocator(out, it.plan.allocator);
    IRExpr *sp_before = it.plan.loads_sp ? ir_get(out, GUEST_SP) : NULL;

    copy_statements(&it, first);
    if (is_simulating()) feed_end(&it.feed);
    if (it.plan.last_block->is_cut_short) emit_mark(out, &fault_marks.block, ir_word(0));
    if (it.plan.loads_sp) emit_sp_load(out, sp_before, ir_add(out, it.survey.sp, it.plan.sp_undo));
    if (it.survey.run.flow == FLOW_BRANCH)
        end_with_branch(&it);
    else
        take_way(&it, &it.plan.exit);
    return out;
}
