/* An ifunc is resolved, then called through the PLT. */
#include "work.h"
KEEP static void chosen(long n) {
    spin(n);
}
KEEP static void (*choose(void))(long) {
    return chosen;
}
void flexible(long) __attribute__((ifunc("choose")));
KEEP static void caller(void) {
    flexible(4 * UNIT);
    BARRIER();
}
int main(void) {
    caller();
    caller();
    return 0;
}
