/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "vex/helpers.h"

#include "engine/layout.h"
#include "engine/slow.h"
#include "tool/schedule.h"

static Thread *enter(Guest *guest) {
    running_thread->registers = *registers_in(guest);
    return running_thread;
}

static void leave(Guest *guest) {
    *registers_in(guest) = running_thread->registers;
}

void helper_count(uint64_t slot) {
    Context **context = &registers_in(CALLING_GUEST())->context;
    counter_clear_nowhere((*context)->function, (uint32_t)slot);
    running_thread->registers.context = *context;
    slow_count(running_thread, (uint32_t)slot);
    *context = running_thread->registers.context;
}

static Frame take_back_frame(Thread *thread) {
    Frame frame = *thread->registers.top--;
    thread->registers.context = frame.caller;
    return frame;
}

static void take_back_count(const Context *from, const Site *site, Address target) {
    edge_cache_get(edge_key(from, site), target)->count--;
}

void helper_linked_call(uint64_t link_slot) {
    Guest *guest = CALLING_GUEST();
    Thread *thread = enter(guest);
    Frame frame = take_back_frame(thread);
    Site *site = frame.caller->function->slots.items[link_slot].site;
    slow_linked_call(thread, site, frame.sp, frame.return_address);
    leave(guest);
}

void helper_local_call(Site *site) {
    Guest *guest = CALLING_GUEST();
    Thread *thread = enter(guest);
    Frame frame = take_back_frame(thread);
    slow_local_call(thread, site, frame.sp, frame.return_address);
    leave(guest);
}

void helper_cached_call(Site *site, Address target) {
    Guest *guest = CALLING_GUEST();
    Thread *thread = enter(guest);
    Frame frame = take_back_frame(thread);
    take_back_count(frame.caller, site, target);
    slow_cached_call(thread, site, target, frame.sp, frame.return_address);
    leave(guest);
}

void helper_linked_jump(uint64_t link_slot, Context *before) {
    Guest *guest = CALLING_GUEST();
    Thread *thread = enter(guest);
    thread->registers.context = before;
    slow_linked_jump(thread, before->function->slots.items[link_slot].site);
    leave(guest);
}

void helper_cached_jump(Site *site, Address target, Context *before) {
    Guest *guest = CALLING_GUEST();
    Thread *thread = enter(guest);
    thread->registers.context = before;
    take_back_count(before, site, jump_key(site->function, target));
    slow_jump(thread, site, target, guest_sp(guest));
    leave(guest);
}

void helper_return(Address target, Context *before) {
    Guest *guest = CALLING_GUEST();
    Thread *thread = enter(guest);
    thread->registers.context = before;
    thread->registers.top++;
    slow_return(thread, target, guest_sp(guest), guest_result(guest));
    leave(guest);
}

void helper_jump(Site *site, Address target) {
    Guest *guest = CALLING_GUEST();
    Thread *thread = enter(guest);
    slow_jump(thread, site, target, guest_sp(guest));
    leave(guest);
}

void helper_switch(Site *site, Address target) {
    Guest *guest = CALLING_GUEST();
    Thread *thread = enter(guest);
    if (slow_switch(thread, site, target, guest_sp(guest)))
        retranslate_soon(function_start(site->function) + (Address)site->offset);
    leave(guest);
}

void helper_redirected(Address target) {
    Guest *guest = CALLING_GUEST();
    Thread *thread = enter(guest);
    slow_redirection(thread, target, guest_sp(guest));
    leave(guest);
}

void helper_allocator(uint64_t allocator, Address sp, uint64_t block, uint64_t size,
                      uint64_t count) {
    HeapCall call = {.sp = sp, .block = block, .size = size, .count = count};
    __builtin_memcpy(&call.allocator, &allocator, sizeof call.allocator);
    slow_allocator(enter(CALLING_GUEST()), call);
}

void helper_loaded_sp(Address before, Address after) {
    Guest *guest = CALLING_GUEST();
    Thread *thread = enter(guest);
    shadow_load_sp(thread, before, after);
    leave(guest);
}
