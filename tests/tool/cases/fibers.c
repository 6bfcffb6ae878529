/* Hand-written fibers. With BY_JUMP they resume by a jump, and with LOCAL their stacks lie in
 * main's. */
#include "work.h"
#include <stdlib.h>
void transfer(void **from, void *to);
#ifdef __aarch64__
enum { SAVED = 12, ENTRY = 11 };
__asm__(".text\n.type transfer,@function\ntransfer:\n"
        "stp x19,x20,[sp,#-96]!; stp x21,x22,[sp,#16]; stp x23,x24,[sp,#32]\n"
        "stp x25,x26,[sp,#48]; stp x27,x28,[sp,#64]; stp x29,x30,[sp,#80]\n"
        "mov x2,sp; str x2,[x0]; mov sp,x1\n"
        "ldp x29,x30,[sp,#80]; ldp x27,x28,[sp,#64]; ldp x25,x26,[sp,#48]\n"
        "ldp x23,x24,[sp,#32]; ldp x21,x22,[sp,#16]; ldp x19,x20,[sp],#96\n"
#ifdef BY_JUMP
        "br x30\n"
#else
        "ret\n"
#endif
        ".size transfer,.-transfer\n");
#else
enum { SAVED = 8, ENTRY = 6 };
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
#endif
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
    stack[WORDS - SAVED + ENTRY] = (void *)entry;
    return stack + WORDS - SAVED;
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
