/* A function 100,000 calls deep, and a cycle of thirty functions gone round a hundred times. */
#include "work.h"
KEEP static void descend(int depth) {
    if (depth)
        descend(depth - 1);
    else
        work(2 * UNIT);
    BARRIER();
}
#define LINK(from, to)                                                                             \
    KEEP static void to(int laps);                                                                 \
    KEEP static void from(int laps) {                                                              \
        to(laps);                                                                                  \
        BARRIER();                                                                                 \
    }
/* clang-format off */
#define TEN(t, next) LINK(t##0, t##1) LINK(t##1, t##2) LINK(t##2, t##3) LINK(t##3, t##4) \
    LINK(t##4, t##5) LINK(t##5, t##6) LINK(t##6, t##7) LINK(t##7, t##8) LINK(t##8, t##9) \
    LINK(t##9, next)
/* clang-format on */
TEN(a, b0);
TEN(b, c0);
TEN(c, gate);
KEEP static void gate(int laps) {
    if (laps)
        a0(laps - 1);
    else
        work(6 * UNIT);
    BARRIER();
}
int main(void) {
    descend(100000);
    gate(100);
    return 0;
}
