/* Forty handlers of a tree-walking interpreter call each other in a random order, twelve deep. */
#include "work.h"
typedef void handler(int depth);
static handler *table[40];
static unsigned long seed = 1;
static inline __attribute__((always_inline)) handler *next(void) {
    seed = seed * 6364136223846793005UL + 1442695040888963407UL;
    return table[(seed >> 33) % 40];
}
#define TEN(f, t) f(t##0) f(t##1) f(t##2) f(t##3) f(t##4) f(t##5) f(t##6) f(t##7) f(t##8) f(t##9)
#define ALL(f) TEN(f, a) TEN(f, b) TEN(f, c) TEN(f, d)
#define DEFINE(n)                                                                                  \
    KEEP static void eval_##n(int depth) {                                                         \
        if (depth)                                                                                 \
            next()(depth - 1);                                                                     \
        else                                                                                       \
            work(300);                                                                             \
        BARRIER();                                                                                 \
    }
#define ENTER(n) table[count++] = eval_##n;
ALL(DEFINE)
KEEP static void run(void) {
    for (int i = 0; i < SCALE * 100000; i++) next()(12);
    BARRIER();
}
int main(void) {
    int count = 0;
    ALL(ENTER) run();
    return 0;
}
