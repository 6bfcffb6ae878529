/* Five functions call each other at random, far too deep to keep every order. Work is split by
 * whether `marked` is on the stack, and that must survive. */
#include "work.h"
static unsigned long seed = 1;
static int marks;
typedef void handler(int depth);
static handler one, two, three, four, marked;
KEEP static void with_mark(void) {
    work(3000);
    BARRIER();
}
KEEP static void without_mark(void) {
    work(3000);
    BARRIER();
}
#define GO_ON                                                                                      \
    seed = seed * 6364136223846793005UL + 1442695040888963407UL;                                   \
    unsigned choice = (seed >> 33) % 200;                                                          \
    if (!depth) {                                                                                  \
        if (marks)                                                                                 \
            with_mark();                                                                           \
        else                                                                                       \
            without_mark();                                                                        \
    } else if (choice == 0)                                                                        \
        marked(depth - 1);                                                                         \
    else if (choice < 50)                                                                          \
        one(depth - 1);                                                                            \
    else if (choice < 100)                                                                         \
        two(depth - 1);                                                                            \
    else if (choice < 150)                                                                         \
        three(depth - 1);                                                                          \
    else                                                                                           \
        four(depth - 1);                                                                           \
    BARRIER()
KEEP static void one(int depth) {
    GO_ON;
}
KEEP static void two(int depth) {
    GO_ON;
}
KEEP static void three(int depth) {
    GO_ON;
}
KEEP static void four(int depth) {
    GO_ON;
}
KEEP static void marked(int depth) {
    marks++;
    GO_ON;
    marks--;
}
int main(void) {
    for (int i = 0; i < 2000; i++) one(100);
    return 0;
}
