/* longjmp leaves three frames at once. */
#include "work.h"
#include <setjmp.h>
static jmp_buf back;
KEEP static void inner(void) {
    work(2000);
    longjmp(back, 1);
}
KEEP static void outer(void) {
    inner();
    BARRIER();
}
KEEP static void recover(void) {
    work(6000);
    BARRIER();
}
KEEP static void attempt(void) {
    if (setjmp(back))
        recover();
    else
        outer();
    BARRIER();
}
int main(void) {
    for (int i = 0; i < 1000; i++) attempt();
    return 0;
}
