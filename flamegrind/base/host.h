/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The seam between the profiler's logic and whatever it runs in. Inside Valgrind there is no libc,
 * and core/host.c supplies these; native tests supply their own. */
#ifndef FLAMEGRIND_HOST_H
#define FLAMEGRIND_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* An address in the profiled program. */
typedef uintptr_t Address;

/* Starts to bring memory into the processor's caches. Any address will do. */
static inline void host_fetch(const void *memory) {
    __builtin_prefetch(memory);
    /* Or GCC takes a function that does nothing else for one that does nothing. */
    __asm__ volatile("");
}

/* Zeroed memory. Never fails: the host ends the run when memory runs out. */
void *host_allocate(size_t size);
/* Says that all of it is about to be used, which is cheaper to arrange at once than by page. */
void host_prepare(void *memory, size_t size);
/* `size` is what was asked for. NULL is ignored. */
void host_release(void *memory, size_t size);

/* The program's bytes at [address, address + size), or NULL if some cannot be read. */
const void *host_peek(Address address, size_t size);

/* Writes all of `bytes`. Returns 0, or the errno of the failure. */
int host_write(int descriptor, const void *bytes, size_t size);

/* The readable form of a symbol, valid until the next call. */
const char *host_demangle(const char *symbol);

/* A cheap wall clock, and the microseconds that a number of its ticks stands for. */
uint64_t host_ticks(void);
uint64_t host_microseconds(uint64_t ticks);

#endif
