/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Loops with known counts. The bounds are volatile, so that no compiler can work them out. */
#define APART __attribute__((noinline))

static volatile int rows = 30, columns = 50, steps = 600, one = 1, sink;

APART void grid(int height, int width) {
    for (int y = 0; y < height; y++) {    // ROWS
        for (int x = 0; x < width; x++) { // COLUMNS
            sink += x ^ y;                // CELL
        }
    }
}

APART void touch(void) {
    sink++;
}

APART void dispatch(int count) {
    for (int i = 0; i < count; i++) { // DISPATCH
        switch (i % 6) {
        case 0:
            sink += 3;
            break;
        case 1:
            sink ^= 5;
            break;
        case 2:
            sink *= 7;
            break;
        case 3:
            touch();
            break;
        case 4:
            sink |= 64;
            break;
        default:
            sink -= i;
        }
    }
}

APART int is_wanted(int number) {
    return number == rows;
}

APART int search(int limit) {
    for (int i = 0; i < limit; i++) { // SEARCH
        if (is_wanted(i)) return i;
    }
    return -1;
}

APART void descend(int depth) {
    for (int i = 0; i < depth; i++) { // DESCEND
        if (depth > one) descend(depth - 1);
        sink++;
    }
}

int main(void) {
    grid(rows, columns);
    dispatch(steps);
    sink = search(steps);
    sink = search(rows / 3);
    descend(rows / 6);
    return 0;
}
