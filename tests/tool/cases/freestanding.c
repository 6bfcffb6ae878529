/* Compiled code with no libc, small enough to single-step: a sort with a callback, a switch, a
 * recursion and a tail call. */
#include "work.h"
static int numbers[40];
KEEP static int compare(int left, int right) {
    return left - right;
}
KEEP static void sort(int *from, int count, int (*order)(int, int)) {
    if (count < 2) return;
    int low = 0;
    for (int i = 1; i < count; i++)
        if (order(from[i], from[0]) < 0) {
            int moved = from[i];
            from[i] = from[++low];
            from[low] = moved;
        }
    int pivot = from[0];
    from[0] = from[low];
    from[low] = pivot;
    sort(from, low, order);
    sort(from + low + 1, count - low - 1, order);
}
KEEP static void choose(int which) {
    switch (which % 7) {
    case 0:
        work(1);
        break;
    case 1:
        numbers[0] /= which;
        break;
    case 2:
        __atomic_fetch_add(&numbers[1], 2, __ATOMIC_SEQ_CST);
        work(2);
        break;
    case 3:
        numbers[2] ^= 3;
        break;
    case 4:
        numbers[3] *= 5;
        break;
    case 5:
        work(5);
        BARRIER();
        break;
    }
}
__attribute__((force_align_arg_pointer)) void _start(void) {
    for (int i = 0; i < 40; i++) numbers[i] = i * 17 % 41;
    sort(numbers, 40, compare);
    for (int i = 0; i < 50; i++) choose(i);
    __asm__ volatile("syscall" : : "a"(60), "D"(0));
    __builtin_unreachable();
}
