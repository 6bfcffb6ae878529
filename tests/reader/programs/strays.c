/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Loops among whose instructions compilers put others: clang pads them once `grid` is inlined, and
 * gcc -Os moves a piece of the body before the test. */
static volatile long sink;

void grid(int height, int width) {
    for (int y = 0; y < height; y++) {    // ROWS
        for (int x = 0; x < width; x++) { // COLUMNS
            if (x % 3 == 0)
                sink += x;
            else
                sink ^= y;
        }
        for (int z = 0; z < 7; z += 1 + (sink < 0)) sink += z;
    }
}

int main(void) {
    for (int round = 0; round < 10; round++) grid(200, 300);
    return 0;
}
