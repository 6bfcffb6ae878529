/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Paints a picture, and finds its brightest column. One line is slow. */
#include <stdio.h>

enum { WIDTH = 2048, HEIGHT = 2048 };

typedef struct {
    unsigned pixels[HEIGHT][WIDTH];
} Picture;

static void paint(Picture *picture) {
    for (unsigned y = 0; y < HEIGHT; y++)
        for (unsigned x = 0; x < WIDTH; x++) {
            unsigned shade = (x * x + y * y) >> 9 ^ (x + y) >> 3;
            picture->pixels[y][x] = shade % 251 + shade % 7;
        }
}

static void sum_columns(const Picture *picture, unsigned long *sums) {
    for (unsigned x = 0; x < WIDTH; x++)
        for (unsigned y = 0; y < HEIGHT; y++) sums[x] += picture->pixels[y][x];
}

int main(void) {
    static Picture picture;
    static unsigned long sums[WIDTH];
    paint(&picture);
    sum_columns(&picture, sums);
    unsigned brightest = 0;
    for (unsigned x = 0; x < WIDTH; x++)
        if (sums[x] > sums[brightest]) brightest = x;
    printf("column %u\n", brightest);
    return 0;
}
