/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Drives the context tree and the shadow stacks with random calls, tail calls, returns, longjmps,
 * signals, coroutine switches, regions and threads, beside a naive model that keeps whole stacks.
 *
 * Usage: random_events SEED FUNCTIONS BUDGET-KIB PROFILE
 * Writes the profile, and prints each function's true self cost and number of calls. */
#include "fake_host.h"

#include "engine/slow.h"
#include "track/budget.h"
#include "track/shadow.h"
#include "track/timeline.h"
#include "write/profile.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_FUNCTIONS = 60, FUNCTION_SIZE = 4096, SITES = 3, BLOCKS = 700, LINKED_SITES = 3000 };
enum { COROUTINES = 4, DEEPEST = 60, FRAME_SIZE = 48, SIGNAL_FRAME_SIZE = 2048 };
enum { STACK_SIZE = sizeof program_memory / COROUTINES, THREADS = 150, EVENTS_PER_THREAD = 400 };
/* Enough to use up what a group gets for free, so that calls go on probation. */
enum { EVENTS_PER_LONG_THREAD = 25000 };

typedef struct Activation {
    unsigned function;
    uint64_t members; /* a bit for each function that ran in this frame or any outside it */
    Address sp;       /* on entry: where the return address lies */
    Address return_address;
    bool is_handler;
} Activation;

typedef struct Coroutine {
    Activation frames[DEEPEST];
    unsigned depth;
} Coroutine;

static Object object = {.path = "model", .is_loaded = true};
static Function *functions[MOST_FUNCTIONS];
static unsigned function_count;
static uint64_t self_costs[MOST_FUNCTIONS], calls[MOST_FUNCTIONS];
static Coroutine coroutines[COROUTINES], *running;
static Thread *thread;
static Region *regions[2];
static unsigned open_regions[2];

static Activation *innermost(void) {
    return &running->frames[running->depth - 1];
}

static Address sp_inside(const Activation *frame) {
    return frame->sp - FRAME_SIZE;
}

static Place entry_of(unsigned function, Address sp) {
    return (Place){functions[function], function_start(functions[function]), sp, true};
}

static Place place_in(const Activation *frame, Address ip) {
    return (Place){functions[frame->function], ip, sp_inside(frame), false};
}

static Address somewhere_in(const Activation *frame) {
    return function_start(functions[frame->function]) + 100 + below(SITES);
}

static Site *site_before(Address ip) {
    Function *function = functions[innermost()->function];
    return site_at(function, (int64_t)(ip - 1 - function_start(function)));
}

static void push_activation(unsigned function, Address sp, Address return_address) {
    uint64_t outside = running->depth ? innermost()->members : 0;
    running->frames[running->depth++] =
        (Activation){function, outside | (uint64_t)1 << function, sp, return_address, false};
    program_memory[(sp - MEMORY_START) / sizeof(Address)] = return_address;
}

static void count_block(const Block *block) {
    slow_count(thread, block->slot);
    thread->registers.clock += (uint64_t)block->count * CLOCK_STEP;
    self_costs[innermost()->function] += block->count;
}

static void run_block(void) {
    unsigned which = below(below(8) ? 8 : BLOCKS);
    const uint8_t lengths[] = {1, 1, 1};
    count_block(block_find(functions[innermost()->function], 4L * which, lengths, 1 + which % 3,
                           END_FALL, 0));
}

static void call(void) {
    if (running->depth == DEEPEST) return;
    unsigned callee = below(function_count);
    Address back = somewhere_in(innermost()), sp = sp_inside(innermost()) - sizeof(Address);
    shadow_call(thread, site_before(back), entry_of(callee, sp), back, true);
    push_activation(callee, sp, back);
    calls[callee]++;
}

/* As generated code does for a site that names its callee, whose block counts the call. */
static void linked_call(void) {
    if (running->depth == DEEPEST) return;
    unsigned callee = below(function_count);
    Function *caller = functions[innermost()->function];
    int64_t offset = LINKED_SITES + callee;
    Block *block = block_find(caller, offset, &(uint8_t){1}, 1, END_CALL, 0);
    Site *site = caller->slots.items[block->slot].site = site_at(caller, offset);
    CHECK(site_bind(site, functions[callee], HOW_CALL));
    count_block(block);
    Address back = function_start(caller) + (Address)offset + 1;
    Address sp = sp_inside(innermost()) - sizeof(Address);
    slow_linked_call(thread, site, sp, back);
    push_activation(callee, sp, back);
    calls[callee]++;
}

static void tail_call(void) {
    Activation *frame = innermost();
    unsigned callee = below(function_count);
    if (callee == frame->function) return;
    shadow_jump(thread, site_before(somewhere_in(frame)), entry_of(callee, frame->sp), true);
    frame->function = callee;
    frame->members |= (uint64_t)1 << callee;
    calls[callee]++;
}

static void deliver_signal(void) {
    if (running->depth == DEEPEST) return;
    unsigned handler = below(function_count);
    Address ip = somewhere_in(innermost()), sp = sp_inside(innermost()) - SIGNAL_FRAME_SIZE;
    shadow_signal(thread, site_before(ip), place_in(innermost(), ip), entry_of(handler, sp));
    push_activation(handler, sp, ip);
    innermost()->is_handler = true;
    calls[handler]++;
}

static void go_back(void) {
    if (running->depth == 1) return;
    Activation left = running->frames[--running->depth];
    Place to = place_in(innermost(), left.return_address);
    (left.is_handler ? shadow_signal_return : shadow_return)(thread, to);
}

static void jump_to(Address old_sp) {
    shadow_load_sp(thread, old_sp, sp_inside(innermost()));
    shadow_jump(thread, NULL, place_in(innermost(), somewhere_in(innermost())), true);
}

static void long_jump(void) {
    if (running->depth == 1) return;
    Address old_sp = sp_inside(innermost());
    running->depth = 1 + below(running->depth - 1);
    jump_to(old_sp);
}

static Address base_of(const Coroutine *coroutine) {
    return MEMORY_START + (Address)(coroutine - coroutines + 1) * STACK_SIZE - 1024;
}

static void switch_coroutine(void) {
    Coroutine *next = &coroutines[below(COROUTINES)];
    if (next == running) return;
    Address old_sp = sp_inside(innermost());
    running = next;
    if (running->depth) {
        jump_to(old_sp);
        return;
    }
    unsigned first = below(function_count);
    shadow_load_sp(thread, old_sp, base_of(running));
    shadow_jump(thread, NULL, entry_of(first, base_of(running)), true);
    push_activation(first, base_of(running), 0);
    calls[first]++;
}

static void change_region(void) {
    unsigned which = below(2);
    bool ends = open_regions[which] && below(3);
    (ends ? region_end : region_begin)(thread, regions[which]);
    open_regions[which] = ends ? open_regions[which] - 1 : open_regions[which] + 1;
}

static void check_context(void) {
    const Context *context = thread->registers.context;
    CHECK(context->function == functions[innermost()->function]);
    CHECK(thread->tree->contexts.items[context->index] == context);
    uint64_t members = 0;
    bool has_gap = false, in_region[2] = {false, false};
    for (; context; context = context->parent) {
        if (context->function) members |= (uint64_t)1 << (context->function->number - 1);
        if (context->how == HOW_REGION) in_region[context->region == regions[1]] = true;
        has_gap |= context->how == HOW_GAP;
    }
    if (context_budget_was_reached) return;
    CHECK(has_gap ? !(members & ~innermost()->members) : members == innermost()->members);
    CHECK(in_region[0] == (open_regions[0] > 0) && in_region[1] == (open_regions[1] > 0));
}

static void zero_costs(void) {
    for (size_t i = 0; i < known_threads.count; i++) tree_zero(known_threads.items[i]->tree);
    for (unsigned i = 0; i < function_count; i++) self_costs[i] = calls[i] = 0;
}

/* The costs are zeroed now and then, up to the event `last_zero`. */
static void run_thread(int event_count, int last_zero) {
    static void (*const kinds[])(void) = {
        call,         call,      call,           linked_call, linked_call,
        linked_call,  go_back,   go_back,        go_back,     go_back,
        tail_call,    tail_call, deliver_signal, long_jump,   switch_coroutine,
        change_region};
    thread = thread_new(NULL);
    snprintf(thread->name, sizeof thread->name, "kind %u", below(3));
    running = &coroutines[0];
    running->depth = open_regions[0] = open_regions[1] = 0;
    shadow_start(thread, entry_of(0, base_of(running)), false);
    push_activation(0, base_of(running), 0);
    for (int i = 0; i < event_count; i++) {
        if (i < last_zero && !below(100)) zero_costs();
        void (*event)(void) = kinds[below(COUNT_OF(kinds))];
        if (event == long_jump && below(4)) continue;
        event();
        check_context();
        run_block();
    }
    /* The others stay suspended, for later threads to resume. */
    running->depth = 0;
    thread_finish(thread);
}

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    seed_random(argc, argv);
    function_count = (unsigned)strtoul(argv[2], NULL, 10);
    context_budget = strtoul(argv[3], NULL, 10) << 10;
    CHECK(function_count && function_count <= MOST_FUNCTIONS);
    for (unsigned i = 0; i < function_count; i++)
        functions[i] =
            function_new(&object, (uint64_t)(i + 1) * FUNCTION_SIZE, FUNCTION_SIZE, NULL);
    regions[0] = region_named("first");
    regions[1] = region_named("second");
    timeline.budget = 64 << 10;
    timeline_turn(clock_is_running = true);

    run_thread(EVENTS_PER_LONG_THREAD, EVENTS_PER_LONG_THREAD / 8);
    for (int i = 0; i < THREADS; i++) run_thread(EVENTS_PER_THREAD, 0);
    run_thread(EVENTS_PER_LONG_THREAD, 0);
    CHECK(known_threads.count < THREADS);

    static Output out;
    out.descriptor = open(argv[4], O_WRONLY | O_CREAT | O_TRUNC, 0666);
    Part part = {.dialect = {true, true, true, true}, .is_first = true};
    part.creator = part.command = part.run = part.trigger = "model";
    write_part(&out, &part);
    for (unsigned i = 0; i < function_count; i++)
        printf("%s %lu %lu\n", function_symbol(functions[i]), self_costs[i], calls[i]);
    return output_flush(&out);
}
