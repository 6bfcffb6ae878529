/* Recursive descent, ten levels of precedence, over endless random input. */
#include "work.h"
static unsigned long seed = 1;
static int nesting;
KEEP static int chance(int in) {
    seed = seed * 6364136223846793005UL + 1442695040888963407UL;
    return (seed >> 33) % in == 0;
}
KEEP static void level0(void);
KEEP static void atom(void) {
    if (nesting < 12 && chance(3)) {
        nesting++;
        level0();
        nesting--;
    } else
        work(20);
    BARRIER();
}
#define LEVEL(name, below)                                                                         \
    KEEP static void name(void) {                                                                  \
        below();                                                                                   \
        while (chance(10)) below();                                                                \
        BARRIER();                                                                                 \
    }
LEVEL(level9, atom);
LEVEL(level8, level9);
LEVEL(level7, level8);
LEVEL(level6, level7);
LEVEL(level5, level6);
LEVEL(level4, level5);
LEVEL(level3, level4);
LEVEL(level2, level3);
LEVEL(level1, level2);
LEVEL(level0, level1);
int main(void) {
    for (int i = 0; i < SCALE * 3000; i++) level0();
    return 0;
}
