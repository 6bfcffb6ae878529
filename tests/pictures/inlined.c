/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Spends its time in a function that is inlined, and in the C library. */
#include <stdlib.h>

static volatile unsigned sink;

static inline __attribute__((always_inline)) void stir(unsigned rounds) {
    for (unsigned i = 0; i < rounds; i++) sink = sink * 31 + i;
}

static __attribute__((noinline)) void cook(void) {
    stir(300000);
    for (int i = 0; i < 10000; i++) sink += strtoul("123456789", NULL, 10);
}

int main(void) {
    cook();
    return 0;
}
