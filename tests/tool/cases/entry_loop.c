/* A loop whose head is the function's first instruction is one call, not millions. */
void countdown(long n);
#ifdef __aarch64__
#define LOOP "subs x0,x0,#1; b.eq 1f; b countdown"
#else
#define LOOP "dec %rdi; jz 1f; jmp countdown"
#endif
__asm__(".text\n.globl countdown\n.type countdown,@function\ncountdown:\n" LOOP
        "\n1:\tret\n.size countdown,.-countdown\n");
int main(void) {
    countdown(5000000);
    return 0;
}
