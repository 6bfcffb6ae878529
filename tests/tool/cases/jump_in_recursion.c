/* longjmp out of a recursion into an outer activation of the same function. */
#include "work.h"
#include <setjmp.h>
#ifdef BUILTIN
static void *back[5];
#define SET() __builtin_setjmp(back)
#define JUMP() __builtin_longjmp(back, 1)
#else
static jmp_buf back;
#define SET() setjmp(back)
#define JUMP() longjmp(back, 1)
#endif
KEEP static void walk(int depth);
KEEP static void leave(void) {
    work(2000);
    JUMP();
}
KEEP static void through(int depth) {
    walk(depth);
    BARRIER();
}
KEEP static void recover(void) {
    work(6000);
    BARRIER();
}
KEEP static void walk(int depth) {
    if (depth == 0) {
        if (SET())
            recover();
        else
            through(1);
    } else if (depth < 9)
        through(depth + 1);
    else
        leave();
    BARRIER();
}
int main(void) {
    for (int i = 0; i < 1000; i++) walk(0);
    return 0;
}
