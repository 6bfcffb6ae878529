/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Takes pairs of a region's name and its rounds. A negative number is a status to exit with. */
#include <stdlib.h>
#include <valgrind/flamegrind.h>

/* Two instructions a round. */
__attribute__((noinline)) static void work(long rounds) {
    __asm__ volatile("1: dec %0; jnz 1b" : "+r"(rounds));
}

int main(int count, char **words) {
    for (int i = 1; i + 1 < count; i += 2) {
        long rounds = strtol(words[i + 1], NULL, 10);
        if (rounds < 0) return (int)-rounds;
        FLAMEGRIND_BEGIN(words[i]);
        work(rounds);
        FLAMEGRIND_END(words[i]);
    }
    return 0;
}
