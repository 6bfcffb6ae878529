/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "vex/efforts.h"

#include "cpu/cpu.h"

/* One instruction's statements, as they are read. */
typedef struct Reading {
    const IRTypeEnv *types;
    Deeds *deeds;
    size_t first_deed;
    Int statement;
    Effort effort;
    bool may_have_left;
} Reading;

static void needs(Reading *it, Work work) {
    if (work > it->effort.work) it->effort.work = work;
}

static Work work_of(IROp operation) {
    switch (operation) {
    case Iop_DivU32:
    case Iop_DivS32:
    case Iop_DivU64:
    case Iop_DivS64:
    case Iop_DivModU64to32:
    case Iop_DivModS64to32:
    case Iop_DivModU128to64:
    case Iop_DivModS128to64:
        return WORK_DIVISION;
    case Iop_DivF32:
    case Iop_DivF64:
    case Iop_Div32F0x4:
    case Iop_Div32Fx4:
    case Iop_Div32Fx8:
    case Iop_Div64F0x2:
    case Iop_Div64Fx2:
    case Iop_Div64Fx4:
        return WORK_REAL_DIVISION;
    case Iop_SqrtF32:
    case Iop_SqrtF64:
    case Iop_Sqrt32F0x4:
    case Iop_Sqrt32Fx4:
    case Iop_Sqrt32Fx8:
    case Iop_Sqrt64F0x2:
    case Iop_Sqrt64Fx2:
    case Iop_Sqrt64Fx4:
        return WORK_SQUARE_ROOT;
    case Iop_Mul32:
    case Iop_Mul64:
    case Iop_MullS32:
    case Iop_MullS64:
    case Iop_MullU32:
    case Iop_MullU64:
        return WORK_MULTIPLY;
    default:
        return WORK_PLAIN;
    }
}

/* If the instruction has just read this place, that read becomes the write. */
static bool modifies(Reading *it, const Deed *write) {
    Deed *last = it->deeds->count > it->first_deed ? &it->deeds->items[it->deeds->count - 1] : NULL;
    if (!last || last->kind != DEED_ACCESS || last->access != ACCESS_READ || last->guard ||
        write->guard || last->size != write->size || !eqIRAtom(last->address, write->address))
        return false;
    last->access = ACCESS_WRITE;
    return true;
}

static void add_access(Reading *it, Access access, IRExpr *address, Int size, IRExpr *guard) {
    Deed deed = {it->statement,
                 DEED_ACCESS,
                 access,
                 (unsigned)size,
                 address,
                 guard,
                 .is_priced = !guard && !it->may_have_left};
    needs(it, WORK_MEMORY);
    if (access == ACCESS_READ || !modifies(it, &deed)) *LIST_ADD(*it->deeds) = deed;
}

static Int size_of(const Reading *it, const IRExpr *value) {
    return sizeofIRType(typeOfIRExpr(it->types, value));
}

static void read_value(Reading *it, const IRExpr *value) {
    if (value->tag == Iex_Load)
        add_access(it, ACCESS_READ, value->Iex.Load.addr, sizeofIRType(value->Iex.Load.ty), NULL);
    if (value->tag == Iex_Unop) needs(it, work_of(value->Iex.Unop.op));
    if (value->tag == Iex_Binop) needs(it, work_of(value->Iex.Binop.op));
    if (value->tag == Iex_Triop) needs(it, work_of(value->Iex.Triop.details->op));
}

static void read_guarded_load(Reading *it, const IRLoadG *load) {
    IRType widened, loaded;
    typeOfIRLoadGOp(load->cvt, &widened, &loaded);
    add_access(it, ACCESS_READ, load->addr, sizeofIRType(loaded), load->guard);
}

static void read_helper_call(Reading *it, const IRDirty *call) {
    if (call->mFx == Ifx_Read || call->mFx == Ifx_Modify)
        add_access(it, ACCESS_READ, call->mAddr, call->mSize, NULL);
    if (call->mFx == Ifx_Write || call->mFx == Ifx_Modify)
        add_access(it, ACCESS_WRITE, call->mAddr, call->mSize, NULL);
}

static void read_swap(Reading *it, const IRCAS *swap) {
    Int size = size_of(it, swap->dataLo) * (swap->dataHi ? 2 : 1);
    add_access(it, ACCESS_READ, swap->addr, size, NULL);
    add_access(it, ACCESS_WRITE, swap->addr, size, NULL);
    needs(it, WORK_ATOMIC);
}

static void read_linked_access(Reading *it, const IRStmt *statement) {
    IRExpr *stored = statement->Ist.LLSC.storedata, *address = statement->Ist.LLSC.addr;
    if (stored) needs(it, WORK_ATOMIC);
    add_access(it, stored ? ACCESS_WRITE : ACCESS_READ, address,
               size_of(it, stored ? stored : IRExpr_RdTmp(statement->Ist.LLSC.result)), NULL);
}

/* The other ways out raise a signal, and the instruction is then not counted. */
static void read_exit(Reading *it, const IRStmt *exit) {
    IRJumpKind kind = exit->Ist.Exit.jk;
    if (kind != Ijk_Boring && kind != Ijk_Call && kind != Ijk_Ret) return;
    *LIST_ADD(*it->deeds) = (Deed){it->statement, DEED_BRANCH, .guard = exit->Ist.Exit.guard,
                                   .is_priced = !it->may_have_left};
    it->effort.is_conditional = it->may_have_left = true;
    needs(it, WORK_BRANCH);
}

static void read_statement(Reading *it, const IRStmt *statement) {
    switch (statement->tag) {
    case Ist_WrTmp:
        read_value(it, statement->Ist.WrTmp.data);
        break;
    case Ist_Store:
        add_access(it, ACCESS_WRITE, statement->Ist.Store.addr,
                   size_of(it, statement->Ist.Store.data), NULL);
        break;
    case Ist_StoreG:
        add_access(it, ACCESS_WRITE, statement->Ist.StoreG.details->addr,
                   size_of(it, statement->Ist.StoreG.details->data),
                   statement->Ist.StoreG.details->guard);
        break;
    case Ist_LoadG:
        read_guarded_load(it, statement->Ist.LoadG.details);
        break;
    case Ist_Dirty:
        read_helper_call(it, statement->Ist.Dirty.details);
        break;
    case Ist_CAS:
        read_swap(it, statement->Ist.CAS.details);
        break;
    case Ist_LLSC:
        read_linked_access(it, statement);
        break;
    case Ist_MBE:
        needs(it, WORK_ATOMIC);
        break;
    case Ist_Exit:
        read_exit(it, statement);
        break;
    default:
        break;
    }
}

bool ends_with_computed_branch(const IRSB *superblock) {
    return (superblock->jumpkind == Ijk_Boring || superblock->jumpkind == Ijk_Call) &&
           superblock->next->tag != Iex_Const;
}

static void read_ending(Reading *it, const IRSB *superblock, const Run *run) {
    const uint8_t *last = (const uint8_t *)run->steps[run->count - 1].address;
    it->effort.is_computed = ends_with_computed_branch(superblock);
    if (run->flow == FLOW_JUMP) needs(it, it->effort.is_computed ? WORK_CALL : WORK_BRANCH);
    if (run->flow == FLOW_CALL || run->flow == FLOW_RETURN) needs(it, WORK_CALL);
    if (superblock->jumpkind == Ijk_Sys_syscall) needs(it, WORK_SYSTEM_CALL);
    if (run->flow == FLOW_REPEAT)
        needs(it,
              cpu_moves_in_bulk((Cursor){last, (const uint8_t *)run->end}) ? WORK_BULK : WORK_CALL);
}

static void count_accesses(Reading *it) {
    for (size_t i = it->first_deed; i < it->deeds->count; i++) {
        Deed *deed = &it->deeds->items[i];
        deed->is_in_bulk = it->effort.work == WORK_BULK;
        if (deed->kind != DEED_ACCESS || !deed->is_priced) continue;
        it->effort.reads += deed->access == ACCESS_READ;
        it->effort.writes += deed->access == ACCESS_WRITE;
    }
}

void find_efforts(const IRSB *superblock, Survey *survey, Deeds *deeds) {
    Run *run = &survey->run;
    unsigned owed = FIRST_OWED;
    Int at = 0;
    deeds->count = 0;
    while (superblock->stmts[at]->tag != Ist_IMark) at++;
    for (unsigned step = 0; step < run->count; step++) {
        Reading it = {.types = superblock->tyenv, .deeds = deeds, .first_deed = deeds->count};
        while (++at < superblock->stmts_used && superblock->stmts[at]->tag != Ist_IMark) {
            it.statement = at;
            read_statement(&it, superblock->stmts[at]);
        }
        if (step + 1 == run->count) read_ending(&it, superblock, run);
        count_accesses(&it);
        run->steps[step].price = price_of_effort(it.effort, &owed);
    }
}
