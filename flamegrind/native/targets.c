/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/targets.h"

#include "native/exit.h"

/* A search runs on into the spare entries in place of wrapping, and the last stays empty. */
enum { ENTRIES = 1 << 16, SPARE = 1 << 10, MOST_USED = ENTRIES / 4 * 3, STRETCH = 256 };

typedef struct Target {
    Address address;
    const uint8_t *code;
} Target;

static Target targets[ENTRIES + SPARE];
static bool is_stretch_used[COUNT_OF(targets) / STRETCH];
static size_t used;
static const uint8_t *search_on;

static Target *find(Address address) {
    Target *target = &targets[address % ENTRIES];
    while (target->address && target->address != address) target++;
    return target;
}

void targets_forget(void) {
    for (size_t i = 0; i < COUNT_OF(is_stretch_used); i++) {
        if (is_stretch_used[i])
            __builtin_memset(&targets[i * STRETCH], 0, STRETCH * sizeof(Target));
        is_stretch_used[i] = false;
    }
    /* An empty first entry would match a jump to 0. No search for 1 comes here. */
    targets[0].address = 1;
    used = 0;
}

void targets_add(Address address, const uint8_t *code) {
    if (!address) return;
    if (used == MOST_USED || find(address) == &targets[COUNT_OF(targets) - 1]) targets_forget();
    Target *target = find(address);
    used += !target->address;
    *target = (Target){address, code};
    is_stretch_used[(target - targets) / STRETCH] = true;
}

void targets_update(Address address, const uint8_t *code) {
    Target *target = find(address);
    if (target->address) target->code = code;
}

/* rcx counts words into the table. */
static void put_try_entry(Code *code, const uint8_t *otherwise) {
    put_with(code, COMPARE, SCRATCH, element(&targets->address, RCX));
    put_branch(code, IF_NOT_EQUAL, otherwise);
    put_load(code, SCRATCH, element(&targets->code, RCX));
    put_back(code, ASIDE_FLAGS_AND_RCX, true);
    put_jump_to(code, in(SCRATCH));
}

void put_dispatch(Code *code) {
    put_load_16(code, RCX, in(SCRATCH));
    put_with(code, ADD, RCX, in(RCX));
    put_try_entry(code, search_on);
}

void targets_start(void) {
    static const Exit unknown = {.kind = EXIT_UNKNOWN_TARGET};
    Code *code = &cache.gates;
    const uint8_t *give_up = code->at;
    put_exit(code, &unknown, ASIDE_FLAGS_AND_RCX);

    search_on = code->at;
    put_with_constant(code, ADD, in(RCX), sizeof(Target) / sizeof(Address));
    put_with_constant(code, COMPARE, element(&targets->address, RCX), 0);
    put_branch(code, IF_EQUAL, give_up);
    put_try_entry(code, search_on);
    targets_forget();
}
