/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads functions and lines from an ELF file, whole and then with random bytes spoilt.
 *
 * Usage: damaged_elf SEED FILE
 * Prints how many ranges and line rows the whole file has. */
#include "fake_host.h"

#include "image/lines.h"
#include "image/ranges.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 3000, LARGEST_FILE = 1 << 20 };

static void read_everything(bool prints) {
    ElfFile elf = elf_open("subject"), debug = elf_open_debug(&elf, "subject");
    RangeList ranges = ranges_read(&elf, &debug);
    for (size_t i = 1; i < ranges.count; i++)
        CHECK(ranges.items[i - 1].start < ranges.items[i].start);
    LineTable lines = lines_read(&elf, &(ExtentList){&(Extent){0, UINT64_MAX}, 1, 1});
    if (prints) printf("%zu %zu\n", ranges.count, lines.count);
    LIST_RELEASE(ranges);
    LIST_RELEASE(lines);
}

int main(int argc, char **argv) {
    static uint8_t original[LARGEST_FILE];
    seed_random(argc, argv);
    FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;
    CHECK(file);
    size_t size = fread(original, 1, sizeof original, file);
    fclose(file);
    CHECK(size);

    for (int round = 0; round < ROUNDS; round++) {
        size_t length = round % 10 == 9 ? 1 + below((unsigned)size) : size;
        uint8_t *copy = malloc(length);
        CHECK(copy);
        memcpy(copy, original, length);
        for (unsigned damage = round ? 1 + below(200) : 0; damage > 0; damage--)
            copy[below((unsigned)length)] = (uint8_t)(below(2) ? below(256) : 0xff);
        subject_file = (Cursor){copy, copy + length};
        read_everything(round == 0);
        free(copy);
    }
    return 0;
}
