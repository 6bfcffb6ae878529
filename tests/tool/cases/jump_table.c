/* A switch whose cases are partly in the cold part, in a function with a variable-length array. */
#include "work.h"
__attribute__((cold)) KEEP static void rare(long n) {
    spin(n);
}
KEEP static long dispatch(int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
        volatile char scratch[i % 9000 + 1];
        scratch[0] = 0;
        switch (i % 8) {
        case 0:
            rare(4000);
            sum += 3;
            break;
        case 1:
            work(3000);
            sum ^= 5;
            break;
        case 2:
            sum *= 7;
            break;
        case 3:
            work(4000);
            sum -= i;
            break;
        case 4:
            sum <<= 1;
            break;
        case 5:
            work(5000);
            sum += scratch[0];
            break;
        case 6:
            sum /= 3;
            break;
        }
    }
    return sum;
}
int main(void) {
    volatile long sum = dispatch(4000);
    (void)sum;
    return 0;
}
