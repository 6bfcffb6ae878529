/* Regions that nest, recur, outlive the function that began them, cross, and run in threads. Each
 * unit of work is four instructions. */
#include "work.h"
#include <pthread.h>
#include <stdio.h>
#include <valgrind/flamegrind.h>
KEEP static void recur(int depth) {
    FLAMEGRIND_BEGIN("recursive");
    work(10000);
    if (depth) recur(depth - 1);
    FLAMEGRIND_END("recursive");
}
KEEP static void opens(void) {
    FLAMEGRIND_BEGIN("long lived");
}
KEEP static void closes(void) {
    FLAMEGRIND_END("long lived");
    work(7000);
    BARRIER();
}
KEEP static void *in_thread(void *arg) {
    FLAMEGRIND_BEGIN("threaded");
    work(UNIT);
    FLAMEGRIND_END("threaded");
    return arg;
}
int main(void) {
    for (int i = 1; i <= 3; i++) {
        FLAMEGRIND_BEGIN("outer");
        work(10000);
        FLAMEGRIND_BEGIN("inner");
        work(i * 20000);
        FLAMEGRIND_END("inner");
        FLAMEGRIND_END("outer");
    }
    recur(4);
    opens();
    work(30000);
    closes();
    FLAMEGRIND_BEGIN("first");
    work(1000);
    FLAMEGRIND_BEGIN("second");
    work(2000);
    FLAMEGRIND_END("first");
    work(4000);
    unsigned long so_far = FLAMEGRIND_ELAPSED("second");
    FLAMEGRIND_END("second");
    FLAMEGRIND_MARK("threads; next");
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], 0, in_thread, 0);
    for (int i = 0; i < 2; i++) pthread_join(threads[i], 0);
    FLAMEGRIND_END("never begun");
    FLAMEGRIND_BEGIN((const char *)8);
    FLAMEGRIND_END((const char *)8);
    printf("%lu %lu\n", so_far, FLAMEGRIND_ELAPSED("unknown"));
    FLAMEGRIND_BEGIN("never ended");
    return 0;
}
