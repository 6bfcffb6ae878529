/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "fake_host.h"

#include "track/budget.h"
#include "track/landing.h"
#include "track/locate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Address program_memory[MEMORY_WORDS];
Cursor subject_file;
static uint64_t random_state;

void seed_random(int argc, char **argv) {
    random_state = argc > 1 ? strtoull(argv[1], NULL, 10) : 1;
}

unsigned below(unsigned limit) {
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(random_state >> 33) % limit;
}

void check_failed(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: %s does not hold\n", file, line, condition);
    _exit(1);
}

/* The size goes first, so that releasing with another is caught. */
void *host_allocate(size_t size) {
    size_t *memory = calloc(1, size + 2 * sizeof size);
    CHECK(memory);
    *memory = size;
    return memory + 2;
}

void host_prepare(void *memory, size_t size) {
    (void)memory, (void)size;
}

void host_release(void *memory, size_t size) {
    if (!memory) return;
    size_t *start = (size_t *)memory - 2;
    CHECK(*start == size);
    free(start);
}

const void *host_peek(Address address, size_t size) {
    size_t offset = address - MEMORY_START;
    bool is_inside = offset <= sizeof program_memory && size <= sizeof program_memory - offset;
    return is_inside ? (const char *)program_memory + offset : NULL;
}

int host_write(int descriptor, const void *bytes, size_t size) {
    return write(descriptor, bytes, size) != (ssize_t)size;
}

const char *host_demangle(const char *symbol) {
    return symbol;
}

uint64_t host_ticks(void) {
    static uint64_t ticks;
    return ++ticks;
}

uint64_t host_microseconds(uint64_t ticks) {
    return ticks;
}

Cursor host_map_file(const char *path) {
    return strcmp(path, "subject") == 0 ? subject_file : (Cursor){0};
}

bool host_inflate(unsigned method, Cursor packed, void *into, size_t size) {
    (void)method, (void)packed, (void)into, (void)size;
    return false;
}

bool host_mapping(Address address, Mapping *mapping) {
    (void)address, (void)mapping;
    return false;
}

size_t host_unwind(Place at, const Caller **callers) {
    (void)at;
    *callers = NULL;
    return 0;
}

size_t host_memory_left(void) {
    return SIZE_MAX;
}
