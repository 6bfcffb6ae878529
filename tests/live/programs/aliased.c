// SPDX-License-Identifier: GPL-2.0-or-later
// Spends its time in functions that have several names, a split-off part, or no size.
#include "work.h"

SEPARATE void a_long_first_name(long rounds) {
    for (long i = 0; i < rounds; i++) sink += i;
}
extern __typeof__(a_long_first_name) _zz __attribute__((alias("a_long_first_name")));

__attribute__((cold, noinline)) static void seldom(void) {
    sink++;
}

SEPARATE void has_a_cold_part(long rounds) {
    if (rounds > 1) {
        seldom();
        for (long i = 0; i < rounds; i++) sink ^= i;
    }
    sink++;
}
extern __typeof__(has_a_cold_part) part __attribute__((alias("has_a_cold_part")));

void unsized(long rounds);
__asm__(".text\n.globl unsized\nunsized: nop\nagain: dec %rdi\njnz again\nret");

int main(int argc, char **argv) {
    (void)argv;
    long rounds = 60000000L * argc;
    a_long_first_name(rounds);
    has_a_cold_part(rounds);
    unsized(2 * rounds);
    spin(1);
    return 0;
}
