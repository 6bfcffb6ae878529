/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Hands a thread's Registers to generated code when the core runs it, and takes them back when it
 * stops. In between they live in the first shadow of its guest state, and the copy in its Thread is
 * stale. */
#ifndef FLAMEGRIND_SCHEDULE_H
#define FLAMEGRIND_SCHEDULE_H

#include "cpu/guest.h"
#include "tool/threads.h"

/* The thread in generated code, or last in it. */
extern Thread *running_thread;
extern ThreadId running_id;

enum { GUEST_REGISTERS = sizeof(Guest) };

static inline Registers *registers_in(Guest *guest) {
    return (Registers *)((char *)guest + GUEST_REGISTERS);
}

void schedule_start(void);

/* Takes account of whatever moved the thread while it was outside generated code. */
void thread_synchronize(ThreadId tid);
/* Returns whether the thread was in generated code, which it is not any more. */
bool take_back_registers(ThreadId tid);

/* Asks for the code at an address to be translated again, as soon as that is safe. */
void retranslate_soon(Address address);

#endif
