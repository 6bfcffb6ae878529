/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/exit.h"

/* An Exit lies right after its stub. */
enum { STUB_SIZE = 16 };

/* Most links are made at once, so their stubs serve many times. */
static Exit *released;
static unsigned released_in;

void put_exit(Code *code, const Exit *exit, Aside aside) {
    put_store_constant_32(code, word(&machine.exit), near(exit));
    put_jump(code, machine_gates[aside]);
}

const uint8_t *exit_stub(const Exit *exit) {
    return (const uint8_t *)exit - STUB_SIZE;
}

Exit *exit_at_stub(const uint8_t *code) {
    return code >= cache.stubs.start && code < cache.stubs.end ? (Exit *)(code + STUB_SIZE) : NULL;
}

Exit *exit_new(ExitKind kind, Aside aside) {
    if (kind == EXIT_LINK && released && released_in == cache.generation) {
        Exit *exit = released;
        released = exit->link;
        return exit;
    }
    bool is_transfer = kind >= EXIT_TRANSFER && kind <= EXIT_CALL;
    size_t size = is_transfer ? sizeof(TransferExit) : sizeof(Exit);
    Code stub = {.at = cache_take(&cache.stubs, STUB_SIZE + size)};
    Exit *exit = (Exit *)(stub.at + STUB_SIZE);
    put_exit(&stub, exit, aside);
    exit->kind = kind;
    return exit;
}

void exit_release(Exit *exit) {
    exit->link = released_in == cache.generation ? released : NULL;
    released = exit;
    released_in = cache.generation;
}
