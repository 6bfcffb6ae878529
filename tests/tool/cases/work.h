/* A leaf whose cost is proportional to n, so that shares follow from the source. */
#ifdef __clang__
#define KEEP __attribute__((noinline, used))
#else
#define KEEP __attribute__((noipa))
#endif
#define BARRIER() __asm__ volatile("" ::: "memory") /* stops a tail call */
#define UNIT 1000000L
#ifndef SCALE
#define SCALE 1 /* for tests that compare a run with a longer one */
#endif

static inline __attribute__((always_inline)) void spin(long n) {
    __asm__ volatile("1: nop\n nop\n dec %0\n jg 1b" : "+r"(n) : : "cc");
}
KEEP __attribute__((unused)) static void work(long n) {
    spin(n);
}
