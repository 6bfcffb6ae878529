// SPDX-License-Identifier: GPL-2.0-or-later
// All that the sampler knows about the processor. Each has a cpu_NAME.c that implements it.
#ifndef SAMPLE_CPU_H
#define SAMPLE_CPU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

// DWARF's register numbers. A call leaves its return address in CPU_LINK, or if that is 0 pushes
// it.
#if defined(__x86_64__)
enum { CPU_LINK = 0, CPU_FP = 6, CPU_SP = 7, CPU_PC = 16, CPU_REGISTER_COUNT = 17 };
enum { CPU_RED_ZONE = 128, CPU_LONGEST_CALL = 8, CPU_PROLOGUE_SIZE = 96 };
#elif defined(__aarch64__)
enum { CPU_FP = 29, CPU_LINK = 30, CPU_SP = 31, CPU_PC = 32, CPU_REGISTER_COUNT = 33 };
enum { CPU_RED_ZONE = 0, CPU_LONGEST_CALL = 4, CPU_PROLOGUE_SIZE = 96 };
#endif

typedef struct {
    uint64_t value[CPU_REGISTER_COUNT];
    uint64_t known;      // a bit for each value
    bool after_sleeping; // the thread is leaving a system call whose purpose is to wait
    bool newborn;        // it has not yet run its first instruction
} Registers;

// Reads the registers of a thread in a ptrace stop.
bool cpu_read_registers(pid_t tid, Registers *registers);

// A few system calls fail with EINTR after any stop. If the stopped thread is leaving one of them
// that way, makes the kernel restart it unless a signal handler runs, as it does the others.
// On arm64 that cannot be done.
void cpu_restart_interrupted_call(pid_t tid, const Registers *registers);

// A word from the stack, without the signature that pointer authentication adds to an address.
uint64_t cpu_plain_address(uint64_t word);

// Whether these bytes, which end at a supposed return address, end with a call instruction.
bool cpu_ends_with_call(const unsigned char code[CPU_LONGEST_CALL]);

// The bytes of local variables that a function's first instructions reserve; 0 if none is seen.
uint64_t cpu_locals_size(const unsigned char *code, size_t size);

#endif
