/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Each marked line is slow for one reason. It has fewer instructions than `plain` or its twin. */
enum { COUNT = 1 << 21, STEPS = 1 << 16 };
static unsigned long next[COUNT];
static unsigned char bits[2][STEPS];
static volatile unsigned long sink;

#define KEPT __attribute__((noipa)) static

KEPT void scan(void) {
    unsigned long sum = 0;
    for (long i = COUNT - 1; i >= 0; i -= 8) sum += next[i];
    sink = sum;
}

KEPT void follow(void) {
    unsigned long at = 0;
    for (long i = 0; i < STEPS; i++) at = next[at] * 8; /* memory */
    sink = at;
}

KEPT void flip(void) {
    for (int i = 0; i < STEPS; i++) bits[0][i] ? sink = 1 : 0; /* coin */
}

KEPT void alternate(void) {
    for (int i = 0; i < 2 * STEPS; i++) bits[1][i / 2] ? sink = 1 : 0;
}

KEPT void divide(unsigned long by) {
    for (unsigned long i = 0; i < STEPS; i++) sink = i / by; /* division */
}

KEPT double roots(double x) {
    for (int i = 0; i < STEPS; i++) x = __builtin_sqrt(x + 2); /* root */
    return x;
}

KEPT void fill(void) {
    for (int i = 0; i < 512; i++) {
        void *to = next;
        long count = 4096;
        __asm__ volatile("rep stosb" : "+D"(to), "+c"(count) : "a"(0) : "memory");
    }
}

KEPT void share(void) {
    for (int i = 0; i < STEPS; i++) __sync_fetch_and_add(&sink, 1); /* atomic */
}

KEPT void plain(void) {
    for (unsigned long i = 0; i < 4UL * STEPS; i++) sink = i ^ i >> 3; /* plain */
}

int main(void) {
    unsigned long state = 1;
    for (unsigned long i = 0; i < COUNT / 8; i++) next[8 * i] = (i * 1664525 + 1) % (COUNT / 8);
    for (int i = 0; i < STEPS; i++) {
        state = state * 6364136223846793005UL + 1;
        bits[0][i] = state >> 63;
        bits[1][i] = i % 3 == 0;
    }
    scan(), follow(), flip(), alternate(), divide(7), fill(), share(), plain();
    return roots(1) < 0;
}
