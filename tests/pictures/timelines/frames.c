// SPDX-License-Identifier: GPL-2.0-or-later
// Arguments: the number of frames, the one that collects garbage, and the one that sleeps instead.
#include <stdlib.h>
#include <unistd.h>
#include <valgrind/flamegrind.h>

enum { ROUNDS = 200, SLEEP_US = 300000 };

static volatile long sink;

__attribute__((noinline)) static void work(int rounds) {
    for (int i = 0; i < rounds; i++) sink += i;
}

int main(int count, char **words) {
    if (count != 4) return 2;
    long frames = strtol(words[1], NULL, 10), collecting = strtol(words[2], NULL, 10);
    long sleeping = strtol(words[3], NULL, 10);
    for (long frame = 0; frame < frames; frame++) {
        FLAMEGRIND_BEGIN("frame");
        work(ROUNDS);
        if (frame == collecting) {
            FLAMEGRIND_MARK("sweep");
            work(9 * ROUNDS);
        }
        if (frame == sleeping) usleep(SLEEP_US);
        FLAMEGRIND_END("frame");
        FLAMEGRIND_MARK("vsync");
    }
    return 0;
}
