/* Linked with .far beyond the reach of a branch, so that calls both ways go through veneers. */
#include "work.h"
KEEP void nearby(long n) {
    work(n);
    BARRIER();
}
KEEP __attribute__((section(".far"))) void distant(void) {
    nearby(3 * UNIT);
    BARRIER();
}
int main(void) {
    nearby(UNIT);
    distant();
    return 0;
}
