/* Many cold stacks of one recursive group come first. Then one stack, through direct calls and
 * through a pointer, runs again and again. */
#include "work.h"

typedef void Step(unsigned long path);
#define ALL(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11)
#define DECLARE(n) static Step step##n;
#define CASE(n)                                                                                    \
    case n + 1:                                                                                    \
        step##n(path / 16);                                                                        \
        break;
ALL(DECLARE)

static Step *volatile pointer = step11;
static volatile long rounds = 1;

/* Each hexadecimal digit of `path` names the next step. */
static inline __attribute__((always_inline)) void go_on(unsigned long path) {
    switch (path % 16) {
        ALL(CASE)
    case 15:
        pointer(path / 16);
        break;
    default:
        work(rounds);
    }
    BARRIER();
}

#define DEFINE(n)                                                                                  \
    KEEP static void step##n(unsigned long path) {                                                 \
        go_on(path);                                                                               \
    }
ALL(DEFINE)

int main(void) {
    unsigned long seed = 1;
    for (int i = 0; i < 2 * 10000; i++) {
        unsigned long path = 0;
        for (int depth = 0; depth < 7; depth++) {
            seed = seed * 6364136223846793005UL + 1442695040888963407UL;
            path = path * 16 + 1 + (seed >> 33) % 12;
        }
        if (i == 10000) rounds = 1000;
        step0(i < 10000 ? path : 0x8765f432);
    }
    return 0;
}
