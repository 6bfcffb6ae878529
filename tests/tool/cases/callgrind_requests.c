/* A program written for Callgrind. */
#include "work.h"
#include <callgrind.h>
KEEP void prepare(void) {
    work(1000);
    BARRIER();
}
KEEP void measured(int depth) {
    work(20000);
    if (depth) measured(depth - 1);
    BARRIER();
}
KEEP void ignored(void) {
    work(300000);
    BARRIER();
}
KEEP void quietly(void) {
    CALLGRIND_TOGGLE_COLLECT;
    ignored();
}
int main(void) {
#ifdef REQUESTS
    prepare();
    CALLGRIND_ZERO_STATS;
    measured(0);
    CALLGRIND_DUMP_STATS;
    measured(1);
    quietly();
    ignored();
    CALLGRIND_TOGGLE_COLLECT;
    prepare();
    CALLGRIND_DUMP_STATS_AT("second label");
    CALLGRIND_STOP_INSTRUMENTATION;
    ignored();
    CALLGRIND_START_INSTRUMENTATION;
    measured(2);
    CALLGRIND_DUMP_STATS;
#else
    for (int i = 0; i < 2; i++) {
        prepare();
        measured(2);
        ignored();
    }
#endif
    return 0;
}
