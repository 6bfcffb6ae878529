// SPDX-License-Identifier: GPL-2.0-or-later
// One loop that computes, and one with far fewer instructions that misses the cache.
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 1 << 24, STRIDE = 16, LINKS = CELLS / STRIDE, STEPS = 4000000, ROUNDS = 100000000 };

__attribute__((noinline)) static unsigned long arithmetic(unsigned long value) {
    for (long i = 0; i < ROUNDS; i++) value = (value ^ value >> 7) + (unsigned long)i;
    return value;
}

__attribute__((noinline)) static unsigned chase(const unsigned *next) {
    unsigned at = 0;
    for (long i = 0; i < STEPS; i++) at = next[at];
    return at;
}

int main(void) {
    static unsigned next[CELLS];
    for (size_t i = 0; i < LINKS; i++) next[i * STRIDE] = (i * 1664525 + 12345) % LINKS * STRIDE;
    printf("%lu\n", arithmetic(chase(next)));
    return 0;
}
