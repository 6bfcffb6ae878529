/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Nested regions, each opened in an inlined function. */
#include <valgrind/flamegrind.h>

#define INLINED static inline __attribute__((always_inline))

static volatile int sink;

INLINED void spin(void) {
    for (int i = 0; i < 10000; i++) sink += i;
}

INLINED void parse(void) {
    FLAMEGRIND_BEGIN("parsing");
    spin();
    FLAMEGRIND_END("parsing");
}

INLINED void load(void) {
    FLAMEGRIND_BEGIN("loading");
    spin();
    parse();
    FLAMEGRIND_END("loading");
}

int main(void) {
    load();
    return 0;
}
