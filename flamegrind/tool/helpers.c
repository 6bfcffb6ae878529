/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/helpers.h"

#include "image/object.h"
#include "tool/threads.h"
#include "track/counters.h"
#include "track/fold.h"

/* Generated code keeps the guest state's address in the frame pointer, which a function saves
 * first. */
#define CALLING_GUEST() (*(Guest **)__builtin_frame_address(0))

static Registers *registers_in(Guest *guest) {
    return (Registers *)(guest + 1);
}

static Thread *enter(Guest *guest) {
    running_thread->registers = *registers_in(guest);
    return running_thread;
}

static void leave(Guest *guest) {
    *registers_in(guest) = running_thread->registers;
}

static Place place_at(const Guest *guest, Address ip, Function *from, Approach approach) {
    Function *function = function_at(ip, from, approach);
    bool is_loop = from && approach == APPROACH_JUMP && function == from;
    return (Place){function, ip, guest->guest_RSP, ip == function_start(function) && !is_loop};
}

void helper_count(uint64_t slot) {
    Guest *guest = CALLING_GUEST();
    Context **context = &registers_in(guest)->context;
    counter_clear_nowhere((*context)->function, (uint32_t)slot);
    *context = context_for_counter(running_thread->tree, *context, (uint32_t)slot);
    ++*counter_make(running_thread->tree, *context, (uint32_t)slot);
}

static Frame take_back_frame(Thread *thread) {
    Frame frame = *thread->registers.top--;
    thread->registers.context = frame.caller;
    return frame;
}

static void call_named(Guest *guest, Site *site, Function *callee, bool is_entry) {
    Thread *thread = enter(guest);
    Frame frame = take_back_frame(thread);
    Place to = {.function = callee, .sp = frame.sp, .is_entry = is_entry};
    shadow_call(thread, site, to, frame.return_address, false);
    leave(guest);
}

void helper_direct_call(uint64_t link_slot) {
    Guest *guest = CALLING_GUEST();
    Site *site = registers_in(guest)->top->caller->function->slots.items[link_slot].site;
    call_named(guest, site, site->callee, true);
}

void helper_local_call(Site *site) {
    Guest *guest = CALLING_GUEST();
    call_named(guest, site, site->function, false);
}

static void take_back_count(const Context *from, const Site *site, Address target) {
    edge_cache_get(edge_key(from, site), target)->count--;
}

void helper_computed_call(Site *site, Address target) {
    Guest *guest = CALLING_GUEST();
    Thread *thread = enter(guest);
    Frame frame = take_back_frame(thread);
    take_back_count(frame.caller, site, target);
    shadow_call(thread, site, place_at(guest, target, site->function, APPROACH_CALL),
                frame.return_address, true);
    leave(guest);
}

void helper_direct_jump(uint64_t link_slot, Context *before) {
    Guest *guest = CALLING_GUEST();
    Site *site = before->function->slots.items[link_slot].site;
    Thread *thread = enter(guest);
    thread->registers.context = before;
    shadow_jump(thread, site, (Place){.function = site->callee, .is_entry = site->how == HOW_TAIL},
                false);
    leave(guest);
}

static void jump(Guest *guest, Thread *thread, Site *site, Address target) {
    /* Only a jump within a frame says anything about whose code the target is. */
    Function *from = thread->stack->is_unsettled ? NULL : site->function;
    shadow_jump(thread, site, place_at(guest, target, from, APPROACH_JUMP), true);
    leave(guest);
}

void helper_cached_jump(Site *site, Address target, Context *before) {
    Guest *guest = CALLING_GUEST();
    Thread *thread = enter(guest);
    thread->registers.context = before;
    take_back_count(before, site, jump_key(site->function, target));
    jump(guest, thread, site, target);
}

void helper_jump(Site *site, Address target) {
    Guest *guest = CALLING_GUEST();
    if (site->jumps_out < JUMPS_OUT_OFTEN && ++site->jumps_out == JUMPS_OUT_OFTEN)
        retranslate_soon(function_start(site->function) + (Address)site->offset);
    jump(guest, enter(guest), site, target);
}

void helper_return(Address target, Context *before) {
    Guest *guest = CALLING_GUEST();
    Thread *thread = enter(guest);
    thread->registers.context = before;
    thread->registers.top++;
    shadow_return(thread, place_at(guest, target, NULL, APPROACH_JUMP));
    leave(guest);
}

void helper_redirected(Address target) {
    Guest *guest = CALLING_GUEST();
    shadow_jump(enter(guest), NULL, place_at(guest, target, NULL, APPROACH_CALL), true);
    leave(guest);
}

void helper_loaded_sp(Address before, Address after) {
    Guest *guest = CALLING_GUEST();
    shadow_load_sp(enter(guest), before, after);
    leave(guest);
}
