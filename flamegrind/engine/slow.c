/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/slow.h"

#include "cpu/calls.h"
#include "track/counters.h"
#include "track/enter.h"

static Place place_at(Address ip, Address sp, Function *from, Approach approach) {
    Function *function = function_at(ip, from, approach);
    bool is_loop = from && approach == APPROACH_JUMP && function == from;
    return (Place){function, ip, sp, ip == function_start(function) && !is_loop};
}

void slow_count(Thread *thread, uint32_t slot) {
    Context **context = &thread->registers.context;
    *context = context_for_counter(thread->tree, *context, slot);
    ++*counter_make(thread->tree, *context, slot);
}

void slow_linked_call(Thread *thread, Site *site, Address sp, Address return_address) {
    Place to = {.function = site->callee, .sp = sp, .is_entry = true};
    shadow_call(thread, site, to, return_address, false);
}

void slow_local_call(Thread *thread, Site *site, Address sp, Address return_address) {
    shadow_call(thread, site, (Place){.function = site->function, .sp = sp}, return_address, false);
}

void slow_cached_call(Thread *thread, Site *site, Address target, Address sp,
                      Address return_address) {
    shadow_call(thread, site, place_at(target, sp, site->function, APPROACH_CALL), return_address,
                true);
}

void slow_linked_jump(Thread *thread, Site *site) {
    Place to = {.function = site->callee, .is_entry = site->how == HOW_TAIL};
    shadow_jump(thread, site, to, false);
}

void slow_jump(Thread *thread, Site *site, Address target, Address sp) {
    /* Only a jump within a frame says anything about whose code the target is. */
    Function *from = thread->stack->is_unsettled ? NULL : site->function;
    shadow_jump(thread, site, place_at(target, sp, from, APPROACH_JUMP), true);
}

bool slow_switch(Thread *thread, Site *site, Address target, Address sp) {
    slow_jump(thread, site, target, sp);
    return site->jumps_out < JUMPS_OUT_OFTEN && ++site->jumps_out == JUMPS_OUT_OFTEN;
}

void slow_return(Thread *thread, Address target, Address sp, uint64_t result) {
    Frame *top = shadow_top(thread);
    if ((top->return_address & FRAME_ALLOCATES) && cpu_caller_sp(top->sp) == sp) {
        top->return_address &= ~FRAME_ALLOCATES;
        heap_return(thread, top->sp, result);
    }
    shadow_return(thread, place_at(target, sp, NULL, APPROACH_JUMP));
}

void slow_allocator(Thread *thread, HeapCall call) {
    call.context = thread->registers.context;
    shadow_top(thread)->return_address |= allocator_frame_marks(call.allocator);
    heap_notice(thread, &call);
}

void slow_redirection(Thread *thread, Address target, Address sp) {
    shadow_jump(thread, NULL, place_at(target, sp, NULL, APPROACH_CALL), true);
}
