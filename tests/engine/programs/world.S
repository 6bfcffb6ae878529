/* The sequences, and all the memory that they use, in one piece that runs at any address.
 * run_sequences.c maps the pages after the code, and its struct Data follows this layout. */
        .intel_syntax noprefix
        .globl world, world_data, sequences, enter

        .macro each_register operation
        .set place, 0
        .irp register, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
        \operation \register
        .set place, place + 8
        .endr
        .endm
        .macro load register
        mov \register, [rip + registers + place]
        .endm
        .macro store register
        mov [rip + registers + place], \register
        .endm

        .text
        .balign 4096
world:
        .type enter, @function
enter:  /* void enter(void *sequence) */
        .irp register, rbx, rbp, r12, r13, r14, r15
        push \register
        .endr
        mov [rip + caller_rsp], rsp
        mov [rip + entry], rdi
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        vmovdqu ymm\n, [rip + vectors + 32 * \n]
        .endr
        .rept 8 /* fninit leaves the registers' contents */
        fldz
        .endr
        fninit
        ldmxcsr [rip + usual_mxcsr]
        push [rip + flags_image]
        popfq
        each_register load
        jmp [rip + entry]
finish:
        each_register store
        mov rsp, [rip + caller_rsp]
        pushfq
        pop [rip + flags_image]
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        vmovdqu [rip + vectors + 32 * \n], ymm\n
        .endr
        fxsave [rip + floats]
        fninit
        ldmxcsr [rip + usual_mxcsr]
        vzeroupper
        .irp register, r15, r14, r13, r12, rbp, rbx
        pop \register
        .endr
just_return:
        ret
        .size enter, . - enter

usual_mxcsr:    .long 0x1f80
trapping_mxcsr: .long 0

        .include "sequences.s"

        .balign 4096
world_data:
registers:      .skip 128
vectors:        .skip 512
floats:         .skip 512
flags_image:    .skip 8
entry:          .skip 8
caller_rsp:     .skip 8
kept_rsp:       .skip 8
stack_end:      .skip 8
resume_at:      .skip 4
hides_flags:    .skip 4
        .balign 2048
saved_state:    .skip 2048
witnessed:      .skip 4096
scratch:        .skip 4096
guard:          .skip 4096
stack:          .skip 4096
past_file_end:  .skip 4096

        .section .note.GNU-stack, "", @progbits
