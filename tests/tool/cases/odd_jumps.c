/* Hand-written ways into and out of a function. Each is followed by work that belongs to main. */
#include "work.h"
KEEP void leaf(void) {
    work(UNIT);
    BARRIER();
}
void by_branch(long), by_falling(void), by_return(void), back_by_jump(void), reads_ip(void),
    pops_arguments(void);
#define FUNCTION(name, body)                                                                       \
    ".type " #name ",@function\n" #name ":\n" body "\n.size " #name ",.-" #name "\n"
#ifdef __aarch64__
__asm__(".text\n" FUNCTION(by_branch, "cbnz x0,leaf; ret") FUNCTION(by_falling, "nop"));
__asm__(FUNCTION(fallen_into, "b leaf") FUNCTION(by_return, "adr x1,leaf; ret x1"));
__asm__(FUNCTION(back_by_jump, "br x30"));
__asm__(FUNCTION(reads_ip, "mov x1,x30; bl 1f; 1: mov x30,x1; b leaf"));
__asm__(FUNCTION(callee_pops, "add sp,sp,#16; ret") FUNCTION(callee_pushes, "sub sp,sp,#16; ret"));
__asm__(FUNCTION(pops_arguments,
                 "mov x1,x30; bl callee_pushes; bl callee_pops; mov x30,x1; b leaf"));
#else
__asm__(".text\n" FUNCTION(by_branch, "test %rdi,%rdi; jnz leaf; ret") FUNCTION(by_falling, "nop")
            FUNCTION(fallen_into, "jmp leaf")
                FUNCTION(by_return, "lea leaf(%rip),%rax; push %rax; ret")
                    FUNCTION(back_by_jump, "pop %rax; jmp *%rax")
                        FUNCTION(reads_ip, "call 1f; 1: pop %rax; jmp leaf")
                            FUNCTION(callee_pops, "ret $8")
                                FUNCTION(pops_arguments, "push %rax; call callee_pops; jmp leaf"));
#endif
KEEP static void afterwards(void) {
    work(UNIT);
    BARRIER();
}
int main(void) {
    by_branch(0);
    by_branch(1);
    afterwards();
    by_falling();
    afterwards();
    by_return();
    afterwards();
    for (int i = 0; i < 1000; i++) back_by_jump();
    reads_ip();
    afterwards();
    pops_arguments();
    afterwards();
    return 0;
}
