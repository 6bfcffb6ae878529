/* Allocates at random from several lines, on 100 threads in turn, and keeps its own books. Prints
 * for each line: its number, its allocations, their bytes, and what it held at the peak. */
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 4000, LINES = 100, THREADS = 100, STEPS = 1000 };

typedef struct {
    size_t allocations, allocated, held;
} Books;

static struct {
    void *address;
    size_t size;
    int line;
} slots[SLOTS];
static Books books[LINES], at_peak[LINES];
static size_t total, highest;
static volatile size_t too_much = SIZE_MAX / 2;

static size_t draw(size_t limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 33) % limit;
}

static void let_go(size_t slot) {
    books[slots[slot].line].held -= slots[slot].size;
    total -= slots[slot].size;
    memset(&slots[slot], 0, sizeof *slots);
}

static void keep(size_t slot, void *address, size_t size, int line) {
    let_go(slot);
    slots[slot].address = address, slots[slot].size = size, slots[slot].line = line;
    books[line].allocations++, books[line].allocated += size, books[line].held += size;
    total += size;
    if (total > highest) highest = total, memcpy(at_peak, books, sizeof books);
}

static void step(size_t largest) {
    size_t slot = draw(SLOTS), size = 64 * (1 + draw(largest)), kind = draw(8);
    void *old = slots[slot].address, *made;
    if (kind > 1) free(old), let_go(slot);
    if (kind == 0) keep(slot, realloc(old, size), size, __LINE__);
    if (kind == 1 && realloc(old, too_much)) abort();
    if (kind == 2) keep(slot, malloc(size), size, __LINE__);
    if (kind == 3) keep(slot, calloc(size / 8, 8), size, __LINE__);
    if (kind == 4) keep(slot, aligned_alloc(64, size), size, __LINE__);
    if (kind == 5 && !posix_memalign(&made, 128, size)) keep(slot, made, size, __LINE__);
    if (kind == 6 && !posix_memalign(&made, 128, too_much)) abort();
}

/* Sizes rise and fall, so the peak comes among threads that are merged. */
static void *work(void *number) {
    size_t turn = (size_t)number;
    for (int i = 0; turn && i < STEPS; i++) step(turn < 80 ? turn : 3);
    return NULL;
}

int main(void) {
    for (size_t turn = 0; turn < THREADS; turn++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, work, (void *)turn)) return 1;
        pthread_join(thread, NULL);
    }
    for (int line = 0; line < LINES; line++)
        if (books[line].allocations)
            printf("%d %zu %zu %zu\n", line, books[line].allocations, books[line].allocated,
                   at_peak[line].held);
    return 0;
}
