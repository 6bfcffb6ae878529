/* Two callers share a middle function. Caller-callee pairs alone cannot split what is below it. */
#include "work.h"
KEEP static void left(long n) {
    work(n);
    BARRIER();
}
KEEP static void right(long n) {
    work(n);
    BARRIER();
}
KEEP static void middle(int side, long n) {
    if (side)
        right(n);
    else
        left(n);
    BARRIER();
}
KEEP static void light(void) {
    middle(0, 2 * UNIT);
    BARRIER();
}
KEEP static void heavy(void) {
    middle(1, 6 * UNIT);
    BARRIER();
}
int main(void) {
    light();
    heavy();
    return 0;
}
