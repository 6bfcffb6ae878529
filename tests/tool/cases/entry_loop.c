/* A loop whose head is the function's first instruction is one call, not millions. */
void countdown(long n);
__asm__(".text\n.globl countdown\n.type countdown,@function\ncountdown:\n"
        "\tdec %rdi\n\tjz 1f\n\tjmp countdown\n1:\tret\n.size countdown,.-countdown\n");
int main(void) {
    countdown(5000000);
    return 0;
}
