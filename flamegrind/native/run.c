/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/run.h"

#include "core/scheduler.h"
#include "engine/faults.h"
#include "engine/layout.h"
#include "engine/slow.h"
#include "native/link.h"
#include "native/targets.h"
#include "native/translate.h"
#include "native/trap.h"
#include "tool/schedule.h"
#include "track/enter.h"

static Thread *enter_tracker(void) {
    running_thread->registers = machine.registers;
    return running_thread;
}

static void leave_tracker(void) {
    machine.registers = running_thread->registers;
}

/* The fast path may have changed CONTEXT before it gave up. */
static void recover_context(const TransferExit *from) {
    Registers *registers = &machine.registers;
    if (from->exit.kind == EXIT_CALL) registers->context = registers->top[1].caller;
    if (from->has_edge_key)
        registers->context = (Context *)((uintptr_t)registers->context - site_key(from->site));
}

/* It came here only because the time slice is over, or because it is a stub's. */
static bool is_mere_switch(const TransferExit *from, Address target) {
    const Function *function = from->site->function;
    return target - function_start(function) < function->size &&
           !(from->checks_tripwire && running_thread->stack->is_unsettled);
}

static void follow(const TransferExit *from, Address target) {
    ULong *sp = machine_register(RSP);
    Site *site = from->site;
    recover_context(from);
    Thread *thread = enter_tracker();
    switch ((TransferKind)from->transfer) {
    case TRANSFER_LINKED_CALL:
        slow_linked_call(thread, site, *sp, from->return_address);
        break;
    case TRANSFER_LOCAL_CALL:
        slow_local_call(thread, site, *sp, from->return_address);
        break;
    case TRANSFER_CACHED_CALL:
        slow_cached_call(thread, site, target, *sp, from->return_address);
        break;
    case TRANSFER_RETURN:
        slow_return(thread, target, *sp, *machine_register(RAX));
        break;
    case TRANSFER_LINKED_JUMP:
        slow_linked_jump(thread, site);
        break;
    case TRANSFER_SWITCH:
        if (!is_mere_switch(from, target) && slow_switch(thread, site, target, *sp))
            fragments_discard(function_start(site->function) + (Address)site->offset, 1);
        break;
    case TRANSFER_CACHED_JUMP:
        if (!is_mere_switch(from, target)) slow_jump(thread, site, target, *sp);
        break;
    default:
        slow_jump(thread, site, target, *sp);
    }
    leave_tracker();
}

/* Returns the target. */
static Address finish_transfer(const Exit *exit) {
    const TransferExit *from = (const TransferExit *)exit;
    Address target = machine.guest->guest_RIP = exit->target ? exit->target : machine.scratch;
    if (from->transfer != TRANSFER_NONE) follow(from, target);
    return target;
}

static UWord call_core(const Exit *exit) {
    enum { INTERRUPTS_ARE_ON = 0x200 };
    Address next = finish_transfer(exit);
    if (exit->kind == EXIT_REQUEST) {
        fault_marks.block = ((const TransferExit *)exit)->block;
        return VEX_TRC_JMP_CLIENTREQ;
    }
    *machine_register(RCX) = next;
    *machine_borrowed(R11) = machine.flags | INTERRUPTS_ARE_ON;
    return VEX_TRC_JMP_SYS_SYSCALL;
}

static void make_leaf(uint32_t slot) {
    Tree *tree = running_thread->tree;
    machine.registers.context = context_for_counter(tree, machine.registers.context, slot);
    counter_make(tree, machine.registers.context, slot);
}

/* For the exits after which the fragment goes on. Returns where. */
static const uint8_t *help(const Exit *exit) {
    switch (exit->kind) {
    case EXIT_TRAP:
        return trap_hand_to_core();
    case EXIT_CALL:
        finish_transfer(exit);
        if (exit->target) machine.scratch = (uintptr_t)machine.registers.top;
        break;
    case EXIT_LEAF:
        make_leaf(exit->slot);
        break;
    case EXIT_HEAP_LOG:
        heap_read_log();
        break;
    case EXIT_SLICE:
        if (exit->link) link_undo(exit->link);
        break;
    default:
        shadow_load_sp(enter_tracker(), machine.sp_before, *machine_register(RSP));
        leave_tracker();
    }
    return far(exit->code);
}

static void discard_stale(Address address) {
    Fragment *stale = fragment_find(address);
    if (!cache_has_room())
        fragments_forget();
    else if (stale)
        fragment_discard(stale);
}

/* For the exits that end a fragment. */
static const Fragment *find_next(Exit *exit) {
    Address target = exit->target;
    switch (exit->kind) {
    case EXIT_TRANSFER:
        return fragment_for(finish_transfer(exit), NULL);
    case EXIT_STALE:
        discard_stale(target);
        return fragment_for(target, NULL);
    case EXIT_ODD_FLAGS:
        vex_keeps_flags = true;
        fragments_forget();
        return fragment_for(target, NULL);
    case EXIT_FOR_VEX:
        return fragment_for(target, NULL);
    case EXIT_UNKNOWN_TARGET: {
        const Fragment *fragment = fragment_for(machine.scratch, NULL);
        targets_add(fragment->address, far(fragment->code));
        return fragment;
    }
    default:
        if (exit->is_call) *machine_register(RSP) = machine.registers.top->sp;
        return fragment_for(target, exit);
    }
}

static UWord run_from(const uint8_t *code) {
    for (;;) {
        machine_run(code);
        Exit *exit = far(machine.exit);
        if (exit->kind >= EXIT_CALL) {
            code = help(exit);
        } else if (exit->kind == EXIT_SYSCALL || exit->kind == EXIT_REQUEST) {
            return call_core(exit);
        } else {
            const Fragment *next = find_next(exit);
            machine.guest->guest_RIP = next->address;
            if (--machine.slice < 0 || next->is_for_vex) return VEX_TRC_JMP_BORING;
            code = far(next->code);
        }
    }
}

UWord run_natively(Guest *guest, const Fragment *fragment) {
    machine_take(guest);
    UWord reason = run_from(far(fragment->code));
    machine_give_back();
    return reason;
}
