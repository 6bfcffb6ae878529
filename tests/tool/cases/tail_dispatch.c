/* A threaded interpreter: a million tail calls, in a pseudo-random order, in one machine frame. */
#include "work.h"
typedef long op(long left, unsigned long seed);
static op op_add, op_mul, op_xor, op_neg;
static op *const table[] = {op_add, op_mul, op_xor, op_neg};
#define NEXT(step)                                                                                 \
    if (left == 0) return (long)seed;                                                              \
    seed = (seed step)*6364136223846793005UL + 1442695040888963407UL;                              \
    return table[seed >> 62](left - 1, seed)
KEEP static long op_add(long left, unsigned long seed) {
    NEXT(+1);
}
KEEP static long op_mul(long left, unsigned long seed) {
    NEXT(*3);
}
KEEP static long op_xor(long left, unsigned long seed) {
    NEXT(^5);
}
KEEP static long op_neg(long left, unsigned long seed) {
    NEXT(-7);
}
KEEP static long run(void) {
    long result = op_add(SCALE * UNIT, 1);
    BARRIER();
    return result;
}
int main(void) {
    return run() == 0;
}
