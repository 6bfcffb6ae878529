/* Blocks that stop half-way. The handler makes each go on after the faulting instruction.
 * With FATAL set to one of the functions there is no handler, and that function ends the program. */
#define FUNCTION(name) .type name,@function; name
#define END(name) .size name,.-name
    .text
    .globl _start
FUNCTION(_start):
#ifdef FATAL
    call FATAL
#endif
    mov $11,%edi; call install
    mov $4,%edi; call install
    mov $8,%edi; call install
    mov $3,%ebx
1:  call bad_load; call bad_store; call misaligned; call divides; call undefined; call long_block
    dec %ebx; jnz 1b
    mov $60,%eax; xor %edi,%edi; syscall
END(_start)
FUNCTION(install):
    lea action(%rip),%rsi; xor %edx,%edx; mov $8,%r10d; mov $13,%eax; syscall; ret
END(install)
FUNCTION(handler):
    mov resume(%rip),%rax; mov %rax,168(%rdx); ret
END(handler)
FUNCTION(restorer):
    mov $15,%eax; syscall
END(restorer)

#define RESUME_AT_NEXT_LABEL lea 1f(%rip),%rax; mov %rax,resume(%rip)
FUNCTION(bad_load):
    RESUME_AT_NEXT_LABEL; nop; nop; mov 8,%rcx
1:  mov %rcx,sink(%rip); nop; ret
END(bad_load)
FUNCTION(bad_store):
    RESUME_AT_NEXT_LABEL; jmp 2f
2:  movq $1,8
1:  nop; nop; ret
END(bad_store)
FUNCTION(misaligned):
    RESUME_AT_NEXT_LABEL; lea sink+1(%rip),%rcx; jmp 2f
2:  nop; movaps %xmm0,(%rcx)
1:  nop; nop; ret
END(misaligned)
FUNCTION(divides):
    RESUME_AT_NEXT_LABEL; mov zero(%rip),%rcx; xor %edx,%edx; nop; div %rcx
1:  nop; nop; mov %rax,sink(%rip); ret
END(divides)
FUNCTION(undefined):
    RESUME_AT_NEXT_LABEL; nop; ud2
1:  nop; ret
END(undefined)
/* Too long for one translation, and entered at two places, so that overlapping blocks end apart. */
FUNCTION(long_block):
    RESUME_AT_NEXT_LABEL; test $1,%ebx; jz 2f
    .rept 20; nop; .endr
2:  .rept 20; nop; .endr
    movq $1,8
1:  .rept 90; nop; .endr
    ret
END(long_block)

    .data
    .balign 16
action: .quad handler, 0x04000004, restorer, 0
resume: .quad 0
zero: .quad 0
sink: .quad 0, 0, 0
    .section .note.GNU-stack,"",@progbits
