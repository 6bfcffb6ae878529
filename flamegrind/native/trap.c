/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/trap.h"

#include "core/scheduler.h"
#include "engine/faults.h"
#include "native/count.h"
#include "native/piece.h"
#include "tool/schedule.h"
#include "track/enter.h"

/* The engine's own frames reach at most this far below its first. */
enum { ENGINE_FRAMES = 16 << 10, SMALLEST_SIGNAL_STACK = 32 << 10 };

typedef void Handler(Int signal, vki_siginfo_t *info, struct vki_ucontext *context);

/* Those that the core leaves unblocked in generated code. */
static const Int signals[] = {VKI_SIGSEGV, VKI_SIGBUS,  VKI_SIGFPE,
                              VKI_SIGILL,  VKI_SIGTRAP, VKI_SIGSYS};
static vki_sigaction_toK_t core_actions[VKI_SIGSYS + 1];
static bool is_armed;

static struct {
    vki_siginfo_t info;
    struct vki_ucontext context;
} trap;

static void call_core(vki_siginfo_t *info, struct vki_ucontext *context) {
    Handler *handler = (Handler *)(uintptr_t)core_actions[info->si_signo].ksa_handler;
    handler(info->si_signo, info, context);
}

static void handle(Int signal, vki_siginfo_t *info, struct vki_ucontext *context) {
    static const Exit exit = {.kind = EXIT_TRAP};
    const uint8_t *code = (const uint8_t *)context->uc_mcontext.rip;
    bool is_fault = info->si_code > VKI_SI_USER && signal != VKI_SIGSYS;
    if (!is_fault || code < cache.hot.start || code >= cache.hot.at) {
        call_core(info, context);
        return;
    }
    trap.info = *info;
    trap.context = *context;
    machine.exit = near(&exit);
    context->uc_mcontext.rip = (uintptr_t)machine_gates[ASIDE_NOTHING];
}

static void exchange_action(Int signal, const vki_sigaction_toK_t *action,
                            vki_sigaction_toK_t *old) {
    VG_(do_syscall)
    (__NR_rt_sigaction, (UWord)signal, (UWord)action, (UWord)old, sizeof(vki_sigset_t), 0, 0, 0, 0);
}

static bool has_handler(const vki_sigaction_toK_t *action) {
    return action->ksa_handler != VKI_SIG_DFL && action->ksa_handler != VKI_SIG_IGN;
}

void trap_arm(void) {
    for (size_t i = 0; !is_armed && i < COUNT_OF(signals); i++) {
        exchange_action(signals[i], NULL, &core_actions[signals[i]]);
        vki_sigaction_toK_t ours = core_actions[signals[i]];
        if (has_handler(&ours)) ours.ksa_handler = (__vki_sighandler_t)(uintptr_t)handle;
        ours.sa_flags |= VKI_SA_ONSTACK;
        exchange_action(signals[i], &ours, NULL);
    }
    is_armed = true;
}

void trap_notice_sigaction(Int signal) {
    bool is_ours = false;
    for (size_t i = 0; i < COUNT_OF(signals); i++) is_ours |= signals[i] == signal;
    if (!is_ours || !is_armed) return;
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        exchange_action(signals[i], &core_actions[signals[i]], NULL);
    is_armed = false;
}

/* The rest of the thread's stack in the core lies idle while generated code runs. At other times
 * the stack pointer is either in it already, or above it. */
bool trap_prepare_thread(void) {
    Address top = (Address)__builtin_frame_address(0) - ENGINE_FRAMES;
    const NSegment *stack = VG_(am_find_nsegment)(top + ENGINE_FRAMES);
    if (!stack || top < stack->start + SMALLEST_SIGNAL_STACK) return false;
    vki_stack_t area = {.ss_sp = (void *)stack->start, .ss_size = top - stack->start};
    return !sr_isError(VG_(do_syscall)(__NR_sigaltstack, (UWord)&area, 0, 0, 0, 0, 0, 0, 0));
}

/* Turns the machine's state into the program's, as it was before the instruction. */
static void show_program(const Piece *piece) {
    enum { OVERFLOW_BIT = 11 };
    ULong *rax = machine_register(RAX);
    if (piece->state & FLAGS_ARE_IN_AX)
        machine.flags = (machine.flags & ~(uint64_t)ALL_FLAGS) | (*rax >> 8 & 0xff) |
                        (*rax & 1) << OVERFLOW_BIT;
    if (piece->state & RAX_IS_ASIDE) *rax = machine.rax;
    if (piece->spare != NO_REGISTER) *machine_register(piece->spare) = machine.spare;
    if (piece->state & HOLDS_SCRATCH) *machine_borrowed(SCRATCH) = machine.scratch;
    if (piece->state & HOLDS_CONTEXT)
        *machine_borrowed(CONTEXT) = (uintptr_t)machine.registers.context;
    if (piece->state & CONTEXT_PARKED) machine.registers.context = machine.parked_context;
    machine.guest->guest_RIP = piece->address;
    if (trap.info.si_signo == VKI_SIGFPE || trap.info.si_signo == VKI_SIGILL)
        trap.info._sifields._sigfault._addr = (void *)piece->address;
}

static void recount(const Block *block, int64_t change) {
    Thread *thread = running_thread;
    thread->registers = machine.registers;
    thread->registers.context =
        context_for_counter(thread->tree, thread->registers.context, block->slot);
    block_recount(thread, block, change);
    machine.registers = thread->registers;
}

/* Counts all that has begun, which is what fault_uncount expects. */
static void count_ahead(const Piece *piece) {
    fault_marks.block = piece->block;
    if (!(piece->state & IS_COUNTED)) recount(piece->block, 1);
    uint64_t turns = machine.repeats_before - *machine_register(RCX);
    if (!(piece->state & IS_REPEATING) || !turns) return;
    fault_marks.block = repeat_block_of(machine.registers.context->function, piece->block);
    recount(fault_marks.block, (int64_t)turns);
    machine.repeats_before -= turns;
}

const uint8_t *trap_hand_to_core(void) {
    Piece piece = piece_at((const uint8_t *)trap.context.uc_mcontext.rip);
    Context *in_register = machine.registers.context;
    ULong rax = *machine_register(RAX);
    ULong spare = piece.spare == NO_REGISTER ? 0 : *machine_register(piece.spare);
    show_program(&piece);
    if (piece.block) count_ahead(&piece);
    machine_give_back();

    call_core(&trap.info, &trap.context);

    machine_take(machine.guest);
    faults_forget_marks();
    if (piece.block && !(piece.state & IS_COUNTED)) recount(piece.block, -1);
    *machine_register(RAX) = rax;
    if (piece.spare != NO_REGISTER) *machine_register(piece.spare) = spare;
    if (piece.state & CONTEXT_PARKED) {
        machine.parked_context = machine.registers.context;
        machine.registers.context = in_register;
    }
    return far(piece.code);
}
