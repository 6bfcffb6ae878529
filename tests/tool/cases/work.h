/* A leaf whose cost is proportional to n, so that shares follow from the source. */
#ifdef __clang__
#define KEEP __attribute__((noinline, used))
#else
#define KEEP __attribute__((noipa))
#endif
#define BARRIER() __asm__ volatile("" ::: "memory") /* stops a tail call */
#ifndef UNIT
#define UNIT 1000000L
#endif
#ifndef SCALE
#define SCALE 1 /* for tests that compare a run with a longer one */
#endif

static inline __attribute__((always_inline)) void spin(long n) {
#ifdef __aarch64__
    __asm__ volatile("1: nop\n nop\n subs %0,%0,#1\n b.gt 1b" : "+r"(n) : : "cc");
#else
    __asm__ volatile("1: nop\n nop\n dec %0\n jg 1b" : "+r"(n) : : "cc");
#endif
}
KEEP __attribute__((unused)) static void work(long n) {
    spin(n);
}
