/* Deep mutual recursion: contexts stay few, and the leaf stays under both functions. */
#include "work.h"
KEEP static void odd(int depth);
KEEP static void even(int depth) {
    if (depth == 0)
        work(8 * UNIT);
    else
        odd(depth - 1);
    BARRIER();
}
KEEP static void odd(int depth) {
    even(depth - 1);
    BARRIER();
}
int main(void) {
    even(20000);
    return 0;
}
