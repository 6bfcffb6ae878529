/* Valgrind's function wrapping sends a call somewhere else than the program aimed it. */
#include "work.h"
#include <valgrind.h>
KEEP void original(long n) {
    work(n);
    BARRIER();
}
void I_WRAP_SONAME_FNNAME_ZU(NONE, original)(long n) {
    OrigFn real;
    VALGRIND_GET_ORIG_FN(real);
    work(n / 3);
    CALL_FN_v_W(real, n);
}
int main(void) {
    for (int i = 0; i < 3; i++) original(3 * UNIT);
    return 0;
}
