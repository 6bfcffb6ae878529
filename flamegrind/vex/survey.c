/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "vex/survey.h"

#include "cpu/cpu.h"
#include "cpu/guest.h"
#include "tool/dump.h"

static Cursor translated_code(Address address, size_t size) {
    return (Cursor){(const uint8_t *)address, (const uint8_t *)address + size};
}

static bool raises_signal(IRJumpKind kind) {
    return kind == Ijk_SigSEGV || kind == Ijk_SigBUS;
}

static void add_step(Survey *survey, Address address, UInt length) {
    Run *run = &survey->run;
    run->steps[run->count++] = (RunStep){.address = address};
    run->end = address + length;
    run->loads_sp |= cpu_loads_stack_pointer(translated_code(address, length));
    survey->branch = -1;
}

static void read_statements(const IRSB *superblock, Survey *survey) {
    for (Int i = 0; i < superblock->stmts_used; i++) {
        const IRStmt *statement = superblock->stmts[i];
        if (statement->tag == Ist_IMark) {
            add_step(survey, statement->Ist.IMark.addr, statement->Ist.IMark.len);
        } else if (statement->tag == Ist_Exit && survey->run.count) {
            if (raises_signal(statement->Ist.Exit.jk)) continue;
            /* A branch has one exit, and does nothing after it. */
            RunStep *step = &survey->run.steps[survey->run.count - 1];
            bool is_branch = statement->Ist.Exit.jk == Ijk_Boring && !step->may_leave;
            step->may_leave = true;
            survey->branch = is_branch ? i : -1;
        } else if (statement->tag == Ist_Put) {
            if (statement->Ist.Put.offset == GUEST_SP) survey->sp = statement->Ist.Put.data;
            if (statement->Ist.Put.offset != superblock->offsIP) survey->branch = -1;
        } else if (statement->tag != Ist_NoOp) {
            survey->branch = -1;
        }
    }
}

/* Whether a value is the old stack pointer after some arithmetic, as it is for alloca. */
static bool derives_from_sp(const IRSB *superblock, Int before, const IRExpr *value) {
    if (value->tag == Iex_Get) return value->Iex.Get.offset == GUEST_SP;
    if (value->tag == Iex_Binop) {
        IROp operation = value->Iex.Binop.op;
        if (operation != Iop_Add64 && operation != Iop_Sub64 && operation != Iop_And64)
            return false;
        return derives_from_sp(superblock, before, value->Iex.Binop.arg1) ||
               (operation == Iop_Add64 && !eqIRAtom(value->Iex.Binop.arg1, value->Iex.Binop.arg2) &&
                derives_from_sp(superblock, before, value->Iex.Binop.arg2));
    }
    while (value->tag == Iex_RdTmp && before-- > 0) {
        const IRStmt *statement = superblock->stmts[before];
        if (statement->tag == Ist_WrTmp && statement->Ist.WrTmp.tmp == value->Iex.RdTmp.tmp)
            return derives_from_sp(superblock, before, statement->Ist.WrTmp.data);
    }
    return false;
}

/* An instruction that Valgrind cannot decode has no length; ud2 has one. Neither completes. */
static void drop_last_step(Run *run) {
    Address address = run->steps[--run->count].address;
    if (run->end == address) {
        Function *function = function_at(run->steps[0].address, NULL, APPROACH_FALL);
        dump_note("bad-instruction",
                  host_demangle(function_symbol(function_after(function, address))));
    }
    run->end = address;
}

/* Finds the branch's target, if the superblock ends with one. */
static bool find_branch(const IRSB *superblock, Survey *survey) {
    Run *run = &survey->run;
    if (survey->branch < 0 || superblock->jumpkind != Ijk_Boring) return false;
    Address other = superblock->stmts[survey->branch]->Ist.Exit.dst->Ico.U64;
    /* A locked instruction's exit is to try again. */
    if ((other == run->end) == (run->target == run->end) ||
        other == run->steps[run->count - 1].address)
        return false;
    if (run->target == run->end) run->target = other;
    return true;
}

static Flow find_flow(const IRSB *superblock, Survey *survey) {
    const Run *run = &survey->run;
    IRJumpKind kind = superblock->jumpkind;
    if (kind == Ijk_Ret) return FLOW_RETURN;
    Address last = run->steps[run->count - 1].address;
    Cursor code = translated_code(last, run->end - last);
    if (kind == Ijk_Call && cpu_is_false_call(code)) kind = Ijk_Boring;
    if (kind == Ijk_Call || kind == Ijk_NoRedir) return FLOW_CALL;
    if (!run->target) return FLOW_JUMP;
    if (kind == Ijk_NoDecode) return FLOW_FAULT;
    if (cpu_repeats(code)) return FLOW_REPEAT;
    if (find_branch(superblock, survey)) return FLOW_BRANCH;
    if (run->target != run->end) return FLOW_JUMP;
    return kind == Ijk_Boring ? FLOW_ON : FLOW_SYSTEM;
}

void survey_superblock(const IRSB *superblock, Survey *survey) {
    Run *run = &survey->run;
    run->count = 0;
    run->loads_sp = false;
    survey->sp = NULL;
    read_statements(superblock, survey);
    if (run->count && superblock->jumpkind == Ijk_NoDecode) drop_last_step(run);
    if (!run->count) return;

    run->target = superblock->next->tag == Iex_Const ? superblock->next->Iex.Const.con->Ico.U64 : 0;
    run->flow = find_flow(superblock, survey);
    if (run->loads_sp)
        run->loads_sp =
            survey->sp && !derives_from_sp(superblock, superblock->stmts_used, survey->sp);
}
