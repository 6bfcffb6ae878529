// SPDX-License-Identifier: GPL-2.0-or-later
// Runs generated code at one address twice, and names it in /tmp/perf-PID.map: `early` as each is
// made, or `late` at the end. With another word it prints "ready" and leaves the map to the test.
#include "work.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { INNER = 32 };

// Both keep a frame pointer. The outer calls the inner, which counts its argument down.
static const unsigned char outer[] = {0x55, 0x48, 0x89, 0xe5, 0xe8, INNER - 9, 0, 0, 0, 0x5d, 0xc3};
static const unsigned char inner[] = {0x55, 0x48, 0x89, 0xe5, 0x48, 0xff,
                                      0xcf, 0x75, 0xfb, 0x5d, 0xc3};

static void announce(const unsigned char *code, const char *name) {
    char path[40];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    FILE *map = fopen(path, "a");
    if (!map) exit(1);
    fprintf(map, "no entry\n%p %zx JS:*outer /srv/app.js:1\n", (const void *)code, sizeof outer);
    fprintf(map, "%lX %zx %s\n", (unsigned long)(code + INNER), sizeof inner, name);
    fclose(map);
}

SEPARATE static void run(void (*code)(long), double until) {
    while (!has_used(until)) code(2000000);
}

int main(int argc, char **argv) {
    int all = PROT_READ | PROT_WRITE | PROT_EXEC;
    unsigned char *code = mmap(NULL, 4096, all, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (argc < 2 || code == MAP_FAILED) return 1;
    memcpy(code, outer, sizeof outer);
    memcpy(code + INNER, inner, sizeof inner);
    bool early = strcmp(argv[1], "early") == 0, late = strcmp(argv[1], "late") == 0;
    printf("%d %p\n", getpid(), (void *)code);
    fflush(stdout);
    if (!early && !late) getchar();

    void (*entry)(long);
    memcpy(&entry, &code, sizeof entry);
    if (early) announce(code, "first");
    run(entry, 0.1);
    if (early) announce(code, "second");
    run(entry, 0.4);
    if (late) announce(code, "last");
    return 0;
}
