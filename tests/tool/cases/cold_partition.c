/* gcc moves the unlikely branch to parse.cold and jumps there and back. */
#include "work.h"
__attribute__((cold)) KEEP static void complain(long n) {
    spin(n);
}
KEEP static long parse(long items) {
    long sum = 0;
    for (long i = 0; i < items; i++) {
        if (i % 2) {
            complain(2000);
            sum -= 3;
        }
        work(2000);
        sum += i;
    }
    return sum;
}
int main(void) {
    return parse(3000) == 0;
}
