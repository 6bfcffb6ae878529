/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/returns.h"

#include "engine/layout.h"
#include "native/exit.h"
#include "native/probe.h"
#include "native/targets.h"
#include "tool/threads.h"

_Static_assert(FRAME_RESUME + sizeof(Address) == FRAME_SIZE, "a call pushes the frame's last word");

/* Indexed by whether the timeline is on. */
static const uint8_t *routines[2];

uint8_t *put_call_from_frame(Code *code, Register frame) {
    put_address_of(code, RSP, at(frame, FRAME_SIZE));
    uint8_t *call = put_call(code, NULL);
    put_address_of(code, RSP, at(SCRATCH, sizeof(Address)));
    return call;
}

void put_call_entry(Code *code, Register frame) {
    put_load(code, RSP, at(frame, FRAME_SP));
}

void put_return_through_frame(Code *code) {
    put_jump(code, routines[timeline.is_on]);
}

/* The stack pointer serves as a second scratch register once it is known to be the frame's. */
static void put_routine(Code *code, bool has_timeline, const uint8_t *slow,
                        const uint8_t *slow_without_sp) {
    put_load(code, SCRATCH, word(&machine.registers.top));
    put_flags_aside(code);
    put_with(code, COMPARE, RSP, at(SCRATCH, FRAME_SP));
    put_branch(code, IF_NOT_EQUAL, slow);
    put_load(code, RSP, at(RSP, 0));
    put_with(code, COMPARE, RSP, at(SCRATCH, FRAME_RETURN_ADDRESS));
    if (heap_is_watched()) {
        uint8_t *matches = put_branch(code, IF_EQUAL, NULL);
        put_return_probe(code, slow_without_sp);
        aim_jump(matches, code->at);
    } else {
        put_branch(code, IF_NOT_EQUAL, slow_without_sp);
    }
    if (has_timeline) {
        put_load(code, RSP, word(&machine.registers.clock));
        put_with(code, SUBTRACT, RSP, at(SCRATCH, FRAME_CLOCK));
        put_with(code, COMPARE, RSP, word(&timeline.resolution));
        put_branch(code, IF_NOT_BELOW, slow_without_sp);
    }
    put_address_of(code, RSP, at(SCRATCH, -FRAME_SIZE));
    put_store(code, word(&machine.registers.top), RSP);
    put_load(code, CONTEXT, at(SCRATCH, FRAME_CALLER));
    put_address_of(code, RSP, at(SCRATCH, FRAME_RESUME));
    put_load(code, SCRATCH, at(SCRATCH, FRAME_SP));
    put_return(code);
}

/* For a frame that generated code did not push, or whose code is gone. */
static void put_default_resume(Code *code) {
    put_address_of(code, RSP, at(SCRATCH, sizeof(Address)));
    put_load(code, SCRATCH, at(SCRATCH, 0));
    put_store(code, word(&machine.rcx), RCX);
    put_dispatch(code);
}

/* The running thread's own record of its top may be stale, so its whole array is done. */
void returns_forget(void) {
    shadow_forget_resumes();
    const Thread *thread = thread_of(VG_(get_running_tid)());
    for (size_t i = 0; thread && thread->stack && i < thread->stack->capacity; i++)
        thread->stack->frames[i].resume = default_resume;
}

void returns_start(void) {
    static const TransferExit mismatch = {.exit.kind = EXIT_TRANSFER, .transfer = TRANSFER_RETURN};
    Code *code = &cache.gates;
    default_resume = code->at;
    put_default_resume(code);
    returns_forget();

    const uint8_t *slow_without_sp = code->at;
    put_call_entry(code, SCRATCH);
    const uint8_t *slow = code->at;
    put_load(code, SCRATCH, at(RSP, 0));
    put_address_of(code, RSP, at(RSP, sizeof(Address)));
    put_exit(code, &mismatch.exit, ASIDE_FLAGS);
    for (size_t i = 0; i < COUNT_OF(routines); i++) {
        align_code(code);
        routines[i] = code->at;
        put_routine(code, i, slow, slow_without_sp);
    }
}
