/* Calls that pass through a PLT stub, the lazy resolver or a retpoline thunk. */
#include "work.h"
#ifdef LIBRARY
void exported(long n) {
    spin(n);
}
#else
void exported(long n);
KEEP static void indirect(long n) {
    spin(n);
}
static void (*volatile pointer)(long) = indirect;
KEEP static void caller(void) {
    exported(2 * UNIT);
    pointer(2 * UNIT);
    BARRIER();
}
int main(void) {
    caller();
    caller();
    return 0;
}
#endif
