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
    __asm__ volatile("mov saved_sp(%rip),%rsp; lea handler(%rip),%rax; jmp *%rax");
}
void attempt(void);
__asm__(
    ".text\n.type attempt,@function\nattempt:\n"
    "push %rax; lea 1f(%rip),%rax; push %rax; mov %rsp,saved_sp(%rip); push %rax; call thrower\n"
    "1: pop %rax; ret\n.size attempt,.-attempt\n");
int main(void) {
    for (int i = 0; i < 1000; i++) attempt();
    return 0;
}
