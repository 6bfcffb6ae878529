/* Works, says so, and then waits for a line of input. */
#include "../tool/cases/work.h"
#include <stdio.h>
KEEP static void prepare(void) {
    work(4 * UNIT);
    BARRIER();
}
KEEP static void await(void) {
    puts("ready");
    fflush(stdout);
    getchar();
    BARRIER();
}
int main(void) {
    prepare();
    await();
    return 0;
}
