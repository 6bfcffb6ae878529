/* For gdb: by the time of `ready`, all of `turn` has run many times. */
#include <stdio.h>

#define KEEP __attribute__((noipa))

long turns;

long turn(long value);
__asm__(".text; .globl turn, in_turn; .type turn, @function\n"
        "turn: lea 1(%rdi), %r10; lea 2(%rdi), %r11; fldpi; stc\n"
        "in_turn: adc %r10, %r11; mov %r11, %rax; incq turns(%rip); fstp %st; ret\n"
        ".size turn, . - turn");

KEEP static void ready(void) {}

KEEP static long take_turns(int first) {
    long sum = 0;
    for (int i = first; i < first + 1000; i++) sum += turn(i);
    return sum;
}

int main(void) {
    long sum = take_turns(0);
    ready();
    printf("sum %ld\n", sum + take_turns(1000));
    return 0;
}
