/* Counting starts three calls deep, and stops again. */
#include "work.h"
#include <valgrind/flamegrind.h>
KEEP static void inner(void) {
    work(UNIT);
    FLAMEGRIND_START();
    work(1000);
    BARRIER();
}
KEEP static void outer(void) {
    inner();
    work(2000);
    BARRIER();
}
int main(void) {
    outer();
    FLAMEGRIND_DUMP_AT("first");
    work(3000);
    FLAMEGRIND_ZERO();
    work(4000);
    FLAMEGRIND_STOP();
    work(UNIT);
    return 0;
}
