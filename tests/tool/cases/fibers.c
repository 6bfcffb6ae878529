/* Hand-written fibers. With BY_JUMP they resume by a jump, and with LOCAL their stacks lie in
 * main's. */
#include "work.h"
#include <stdlib.h>
void transfer(void **from, void *to);
__asm__(".text\n.type transfer,@function\ntransfer:\n"
        "push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp,(%rdi); mov %rsi,%rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx\n"
#ifdef BY_JUMP
        "pop %r8; jmp *%r8\n"
#else
        "ret\n"
#endif
        ".size transfer,.-transfer\n");
enum { WORDS = 1024 };
static void *home, *first, *second;
KEEP static void yield(void **from, void *to) {
    transfer(from, to);
    BARRIER();
}
KEEP static void produce(void) {
    for (int i = 0; i < 100; i++) {
        work(20000);
        yield(&first, second);
    }
    yield(&first, home);
}
KEEP static void consume(void) {
    for (;;) {
        work(60000);
        yield(&second, first);
    }
}
static void *prepare(void **stack, void (*entry)(void)) {
    stack[WORDS - 2] = (void *)entry;
    return stack + WORDS - 8;
}
KEEP static void afterwards(void) {
    work(2 * UNIT);
    BARRIER();
}
int main(void) {
#ifdef LOCAL
    _Alignas(16) void *stacks[2 * WORDS];
#else
    void **stacks = calloc(2 * WORDS, sizeof *stacks);
#endif
    first = prepare(stacks + WORDS, produce);
    second = prepare(stacks, consume);
    yield(&home, first);
    afterwards();
    return 0;
}
