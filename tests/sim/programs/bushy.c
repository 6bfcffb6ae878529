/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Thousands of stacks with no recursion, each of which misses the cache and mispredicts. */
static unsigned table[1 << 18], state = 1;

static inline unsigned draw(void) {
    state = state * 1664525 + 1013904223;
    return state >> 14;
}

__attribute__((noipa)) static void left(void) {
    table[draw()]++;
}

__attribute__((noipa)) static void right(void) {
    if (draw() >> 17) table[draw()] = 0;
}

#define LEVEL(name, below)                                                                         \
    __attribute__((noipa)) static void name(void) {                                                \
        below(), left(), below(), right(), below(), below(), state++;                              \
    }

LEVEL(first, left)
LEVEL(second, first)
LEVEL(third, second)
LEVEL(fourth, third)
LEVEL(fifth, fourth)
LEVEL(sixth, fifth)
LEVEL(seventh, sixth)

int main(void) {
    seventh();
    return 0;
}
