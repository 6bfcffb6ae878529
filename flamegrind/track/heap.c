/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/heap.h"

#include "track/thread.h"

HeapLog heap_log = {.next = heap_log.calls, .end = heap_log.calls + HEAP_LOG_LENGTH};
HeapCoverage heap_coverage;

void heap_watch(void) {
    events[EVENT_ALLOCATIONS].is_recorded = true;
    events[EVENT_ALLOCATED].is_recorded = true;
    events[EVENT_PEAK].is_recorded = true;
}

void heap_notice_mapping(const Thread *thread, size_t size) {
    if (!thread->heap.open.allocator.action) heap_coverage.mapped_outside += size;
}

static void release(LiveBlock block) {
    ledger_let_go(block);
    ledger_forget(block);
}

/* A block that is there already was freed in a way that we did not see. */
static void make_live(LiveBlock block) {
    release(live_block_add(block));
    ledger_hold(block);
}

static void fail(HeapUse *use) {
    if (use->moving.address) make_live(use->moving);
    use->moving = (LiveBlock){0};
    use->open.allocator.action = HEAP_NONE;
}

static void begin(HeapUse *use, const HeapCall *call) {
    heap_coverage.saw_allocator = true;
    if (use->open.allocator.action && call->sp <= use->open.sp) return;
    fail(use);
    use->open = *call;
    if (call->allocator.count) use->open.size *= call->count;
    if (call->allocator.action == HEAP_ALLOCATE && call->allocator.block) {
        /* Now, since another thread may be given its address before this call returns. */
        use->moving = live_block_remove(call->block);
        ledger_let_go(use->moving);
    }
}

static Address stored_result(const HeapCall *call, uint64_t status) {
    const Address *stored = (uint32_t)status ? NULL : host_peek(call->block, sizeof *stored);
    Address address = 0;
    if (stored) __builtin_memcpy(&address, stored, sizeof address);
    return address;
}

/* With its terminator. */
static uint64_t string_size(Address start) {
    enum { CHUNK = 4096 }; /* no page is smaller */
    for (Address at = start;;) {
        size_t rest = CHUNK - at % CHUNK;
        const char *text = host_peek(at, rest);
        if (!text) return at - start;
        for (size_t i = 0; i < rest; i++)
            if (!text[i]) return at + i + 1 - start;
        at += rest;
    }
}

static void finish(HeapUse *use, uint64_t result) {
    HeapCall *call = &use->open;
    Address address = call->allocator.action == HEAP_STORE ? stored_result(call, result) : result;
    if (address && call->allocator.action == HEAP_COPY) call->size = string_size(address);
    /* Resizing to nothing frees the block. */
    if (address || !call->size) {
        ledger_forget(use->moving);
        use->moving = (LiveBlock){0};
    }
    if (address && !call->context->is_muted)
        make_live(ledger_allocate(&use->ledger, call->context, address, call->size));
    fail(use);
}

static void follow(HeapUse *use, const HeapCall *call) {
    if (call->allocator.action == HEAP_FREE)
        release(live_block_remove(call->block));
    else if (call->allocator.action != HEAP_RETURN)
        begin(use, call);
    else if (use->open.allocator.action && call->sp == use->open.sp)
        finish(use, call->block);
}

void heap_read_log(void) {
    enum { AHEAD = 16 };
    const HeapCall *end = heap_log.next;
    for (const HeapCall *call = heap_log.calls; call < end; call++) {
        if (end - call > AHEAD) live_block_fetch(call[AHEAD].block);
        follow(&heap_log.thread->heap, call);
    }
    heap_log.next = heap_log.calls;
}

void heap_notice(Thread *thread, const HeapCall *call) {
    heap_read_log();
    follow(&thread->heap, call);
}

void heap_return(Thread *thread, Address sp, uint64_t result) {
    heap_notice(thread,
                &(HeapCall){.allocator = {.action = HEAP_RETURN}, .sp = sp, .block = result});
}

void heap_abandon(Thread *thread, Address sp) {
    heap_read_log();
    if (thread->heap.open.sp == sp) fail(&thread->heap);
}

void heap_forget(void) {
    heap_read_log();
    for (size_t i = 0; i < known_threads.count; i++) {
        HeapUse *use = &known_threads.items[i]->heap;
        ledger_forget(use->moving);
        use->moving = (LiveBlock){0};
        fail(use);
    }
    live_blocks_clear(release);
}

void heap_zero(Thread *thread) {
    heap_read_log();
    ledger_zero(&thread->heap.ledger);
    ledger_restart_peak();
    heap_coverage.mapped_outside = 0;
}

void heap_catch_up(void) {
    heap_read_log();
    for (size_t i = 0; i < known_threads.count; i++)
        ledger_publish(&known_threads.items[i]->heap.ledger, known_threads.items[i]->tree);
}
