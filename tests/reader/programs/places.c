/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Two lines that reach malloc through the C library, and functions of unlike shapes. */
#include <stdlib.h>
#include <string.h>

static volatile int rounds = 1000, sink;
static const char *volatile word = "word";

__attribute__((noinline)) static void tick(void) {
    sink++; // TICK
}

__attribute__((noinline)) static void copy(void) { // COPY
    for (int i = 0; i < rounds; i++) {             // LOOP
        char *volatile twin = strdup(word);        // MANY
        free(twin);
        tick();
    }                                       // LOOP ENDS
    char *volatile last = strndup(word, 2); // ONE
    free(last);
} // COPY ENDS

__attribute__((noinline)) static void spin(void) {
    for (int i = 0; i < 200 * rounds; i++) sink += i; // SPIN
}

int main(void) {
    copy(); // CALL
    spin();
    return 0;
}
