/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/survey.h"

#include "image/cpu.h"
#include "image/object.h"
#include "tool/dump.h"

static Cursor translated_code(Address address, size_t size) {
    return (Cursor){(const uint8_t *)address, (const uint8_t *)address + size};
}

static Cursor step_code(const Survey *survey, unsigned index) {
    Address start = survey->steps[index].address;
    return translated_code(
        start,
        (index + 1 < survey->count ? survey->steps[index + 1].address : survey->end) - start);
}

static bool raises_signal(IRJumpKind kind) {
    return kind == Ijk_SigSEGV || kind == Ijk_SigBUS;
}

static void add_step(Survey *survey, Address address, UInt length) {
    Step *last = survey->count ? &survey->steps[survey->count - 1] : NULL;
    Function *function =
        last ? function_after(last->function, address) : function_at(address, NULL, APPROACH_FALL);
    survey->steps[survey->count++] = (Step){.address = address, .function = function};
    survey->end = address + length;
    survey->loads_sp |= cpu_loads_stack_pointer(translated_code(address, length));
    survey->branch = -1;
}

static void read_statements(const IRSB *superblock, Survey *survey) {
    for (Int i = 0; i < superblock->stmts_used; i++) {
        const IRStmt *statement = superblock->stmts[i];
        if (statement->tag == Ist_IMark) {
            add_step(survey, statement->Ist.IMark.addr, statement->Ist.IMark.len);
        } else if (statement->tag == Ist_Exit && survey->count) {
            if (raises_signal(statement->Ist.Exit.jk)) continue;
            /* A branch has one exit, and does nothing after it. */
            bool is_branch = statement->Ist.Exit.jk == Ijk_Boring &&
                             !survey->steps[survey->count - 1].has_side_exit;
            survey->steps[survey->count - 1].has_side_exit = true;
            survey->branch = is_branch ? i : -1;
        } else if (statement->tag == Ist_Put) {
            if (statement->Ist.Put.offset == offsetof(VexGuestArchState, guest_RSP))
                survey->sp = statement->Ist.Put.data;
            if (statement->Ist.Put.offset != superblock->offsIP) survey->branch = -1;
        } else if (statement->tag != Ist_NoOp) {
            survey->branch = -1;
        }
    }
}

/* Whether a value is the old stack pointer after some arithmetic, as it is for alloca. */
static bool derives_from_sp(const IRSB *superblock, Int before, const IRExpr *value) {
    if (value->tag == Iex_Get)
        return value->Iex.Get.offset == offsetof(VexGuestArchState, guest_RSP);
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
static void drop_last_step(Survey *survey) {
    const Step *step = &survey->steps[--survey->count];
    if (survey->end == step->address)
        dump_note("bad-instruction", host_demangle(function_symbol(step->function)));
    survey->end = step->address;
}

static Ending find_ending(const IRSB *superblock, const Survey *survey) {
    const Step *last = &survey->steps[survey->count - 1];
    if (superblock->jumpkind == Ijk_Ret) {
        Address start = survey->steps[0].address;
        bool is_retpoline =
            cpu_retpoline_label(translated_code(start, survey->end - start)) == RETPOLINE_JUMP;
        return is_retpoline ? ENDS_JUMPING : ENDS_RETURNING;
    }
    if (superblock->jumpkind == Ijk_Call || superblock->jumpkind == Ijk_NoRedir) {
        /* Some calls only push their address: to read it, or for a retpoline to replace it. */
        bool is_near = survey->next - survey->end < CPU_LONGEST_PATTERN || last->function->is_stub;
        bool only_pushes =
            survey->next == survey->end || (is_near && cpu_retpoline_label(code_at(survey->next)));
        return only_pushes ? ENDS_PLAINLY : ENDS_CALLING;
    }
    if (!survey->next) return ENDS_JUMPING;
    if (survey->branch < 0 || cpu_repeats(step_code(survey, survey->count - 1)))
        return ENDS_PLAINLY;
    Address other = superblock->stmts[survey->branch]->Ist.Exit.dst->Ico.U64;
    /* A locked instruction's exit is to try again. */
    bool is_branch =
        (other == survey->end) != (survey->next == survey->end) && other != last->address;
    return is_branch && superblock->jumpkind == Ijk_Boring ? ENDS_BRANCHING : ENDS_PLAINLY;
}

static BlockEnd last_block_end(const IRSB *superblock, const Survey *survey, Address *target) {
    switch (survey->ending) {
    case ENDS_CALLING:
        return END_CALL;
    case ENDS_JUMPING:
        return END_COMPUTED;
    case ENDS_RETURNING:
        return END_RETURN;
    case ENDS_BRANCHING:
        *target = survey->next != survey->end
                      ? survey->next
                      : superblock->stmts[survey->branch]->Ist.Exit.dst->Ico.U64;
        return END_BRANCH;
    default:
        if (superblock->jumpkind == Ijk_NoDecode) return END_FAULT;
        if (cpu_repeats(step_code(survey, survey->count - 1))) return END_REPEAT;
        if (survey->next == survey->end) return END_FALL;
        *target = survey->next;
        return END_JUMP;
    }
}

static void add_block(const IRSB *superblock, Survey *survey, unsigned first, unsigned end) {
    uint8_t lengths[LONGEST_BLOCK];
    for (unsigned i = first; i < end; i++)
        lengths[i - first] = (uint8_t)cursor_left(step_code(survey, i));
    Step *step = &survey->steps[first];
    Address start = function_start(step->function), target = start;
    bool is_last = end == survey->count;
    BlockEnd how = is_last ? last_block_end(superblock, survey, &target) : END_FALL;
    size_t known = step->function->slots.count;
    Block *block = survey->last_block = step->block =
        block_find(step->function, (int64_t)(step->address - start), lengths, end - first, how,
                   (int64_t)(target - start));
    if (step->function->slots.count == known) return;
    block->is_cut_short = is_last && how == END_FALL && superblock->jumpkind == Ijk_Boring;
    function_will_run(step->function, block->offset, block_offset(block, block->count));
}

void survey_superblock(const IRSB *superblock, Survey *survey) {
    survey->count = 0;
    survey->sp = NULL;
    survey->loads_sp = false;
    read_statements(superblock, survey);
    if (survey->count && superblock->jumpkind == Ijk_NoDecode) drop_last_step(survey);
    if (!survey->count) return;

    survey->next =
        superblock->next->tag == Iex_Const ? superblock->next->Iex.Const.con->Ico.U64 : 0;
    survey->ending = find_ending(superblock, survey);
    if (survey->loads_sp)
        survey->loads_sp =
            survey->sp && !derives_from_sp(superblock, superblock->stmts_used, survey->sp);

    const Step *steps = survey->steps;
    for (unsigned first = 0, end = 1; end <= survey->count; end++) {
        if (end < survey->count && !steps[end - 1].has_side_exit &&
            steps[end].function == steps[first].function)
            continue;
        add_block(superblock, survey, first, end);
        first = end;
    }
}
