/* A threaded interpreter with forty handlers. */
#include "work.h"
typedef long op(long left, unsigned long seed);
static op *table[40];
#define TEN(f, t) f(t##0) f(t##1) f(t##2) f(t##3) f(t##4) f(t##5) f(t##6) f(t##7) f(t##8) f(t##9)
#define ALL(f) TEN(f, 1) TEN(f, 2) TEN(f, 3) TEN(f, 4)
#define DEFINE(n)                                                                                  \
    KEEP static long op_##n(long left, unsigned long seed) {                                       \
        if (!left) return 1;                                                                       \
        seed = (seed + n) * 6364136223846793005UL + 1442695040888963407UL;                         \
        return table[(seed >> 33) % 40](left - 1, seed);                                           \
    }
#define ENTER(n) table[count++] = op_##n;
ALL(DEFINE)
KEEP static long run(void) {
    long result = op_10(UNIT, 1);
    BARRIER();
    return result;
}
int main(void) {
    int count = 0;
    ALL(ENTER) return run() == 0;
}
