/* As in a JavaScript engine, an exception drops frames and jumps to a handler that is a function.
 */
#include "work.h"
void *saved_sp;
KEEP void handler(void) {
    work(6000);
    BARRIER();
}
KEEP void thrower(void) {
    work(2000);
#ifdef __aarch64__
    __asm__ volatile("mov sp,%0; adr x30,attempted; br %1" : : "r"(saved_sp), "r"(handler) : "x30");
#else
    __asm__ volatile("mov saved_sp(%rip),%rsp; lea handler(%rip),%rax; jmp *%rax");
#endif
}
void attempt(void);
#ifdef __aarch64__
__asm__(
    ".text\n.type attempt,@function\nattempt:\n"
    "stp x29,x30,[sp,#-16]!; mov x0,sp; adrp x1,saved_sp; str x0,[x1,:lo12:saved_sp]\n"
    "sub sp,sp,#16; bl thrower\nattempted: ldp x29,x30,[sp],#16; ret\n.size attempt,.-attempt\n");
#else
__asm__(
    ".text\n.type attempt,@function\nattempt:\n"
    "push %rax; lea 1f(%rip),%rax; push %rax; mov %rsp,saved_sp(%rip); push %rax; call thrower\n"
    "1: pop %rax; ret\n.size attempt,.-attempt\n");
#endif
int main(void) {
    for (int i = 0; i < 1000; i++) attempt();
    return 0;
}
