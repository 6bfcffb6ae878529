/* The program dies of SIGSEGV. The profile is still whole. */
#include "work.h"
KEEP static void doomed(void) {
    work(8 * UNIT);
    *(volatile int *)8 = 1;
}
int main(void) {
    doomed();
    return 0;
}
