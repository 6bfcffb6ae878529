/* At -Oz, clang moves what these functions share into functions of its own, calls included. */
#include "work.h"
volatile long a, b, c;
KEEP void step(long n) {
    work(n);
    BARRIER();
}
#define SHARED(n) (a = b * 7 + c, b = a ^ 99, c = a + b, step(n))
KEEP void first(long n) {
    SHARED(n), a++, SHARED(n), b++, SHARED(n);
}
KEEP void second(long n) {
    SHARED(n), c++, SHARED(n), a--, SHARED(n);
}
int main(void) {
    for (int i = 0; i < 2; i++) first(UNIT / 4), second(3 * UNIT / 4);
    return 0;
}
