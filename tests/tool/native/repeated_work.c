/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Repeats one thing that a program may do without end, for a test to count what that costs.
 *
 * Usage: repeated_work KIND TIMES */
#include "fake_host.h"

#include "engine/slow.h"
#include "track/region.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Object object = {.path = "model", .is_loaded = true};
static Function *function;
static Thread *thread;

static Region *numbered_region(unsigned number) {
    char name[16];
    snprintf(name, sizeof name, "r%u", number);
    return region_named(name);
}

static void run_region(Region *region) {
    region_begin(thread, region);
    slow_count(thread, 0);
    region_end(thread, region);
}

static void leave_open(unsigned turn) {
    (void)turn;
    region_begin(thread, region_named("outer"));
    run_region(region_named("inner"));
}

static void leave_new_name_open(unsigned turn) {
    region_begin(thread, numbered_region(turn));
    run_region(region_named("inner"));
}

static void zero_after_new_name(unsigned turn) {
    run_region(numbered_region(turn));
    tree_zero(thread->tree);
    regions_zero();
}

static void regenerate(unsigned turn) {
    uint8_t lengths[20];
    for (unsigned i = 0; i < sizeof lengths; i++) lengths[i] = 1 + (turn >> i & 1);
    slow_count(thread, block_find(function, 0, lengths, sizeof lengths, END_RETURN, 0)->slot);
}

static const struct {
    const char *name;
    void (*run)(unsigned turn);
} kinds[] = {{"open", leave_open},
             {"open-names", leave_new_name_open},
             {"zero", zero_after_new_name},
             {"regenerate", regenerate}};

int main(int argc, char **argv) {
    CHECK(argc == 3);
    function = function_new(&object, 0, 64, "f");
    block_find(function, 0, &(uint8_t){1}, 1, END_FALL, 0);
    thread = thread_new(NULL);
    shadow_start(thread, (Place){.function = function, .sp = MEMORY_START}, false);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (strcmp(argv[1], kinds[i].name) != 0) continue;
        for (unsigned turn = (unsigned)strtoul(argv[2], NULL, 10); turn > 0; turn--)
            kinds[i].run(turn);
        thread_finish(thread);
        return 0;
    }
    return 2;
}
