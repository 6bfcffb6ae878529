/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The native engine: it runs the program's own instructions, copied into a cache a block at a time,
 * with the counting woven in. It takes the place of VEX's dispatcher. The core keeps system calls,
 * signals, threads, client requests and gdb, and VEX runs the odd instruction, one at a time.
 *
 * Two registers are borrowed. r11 holds the context and r10 is scratch, and the program's values
 * for them live in memory. The program's stack holds only what the program put there.
 *
 * A BLOCK counts itself where the flags are dead: here before the `cmp` that sets them all. It
 * closes a loop, so it also uses up the time slice.
 *
 *     loop:  mov  eax, [rdi]          add  qword [r11 + slot], 1
 *            add  r10, rax            sub  qword [slice], 1  ;  js to C
 *            cmp  rdi, rsi            mov  eax, [rdi]
 *            jne  loop                mov  r10, [the program's r10]
 *                                     add  r10, rax
 *                                     cmp  rdi, rsi
 *                                     mov  [the program's r10], r10
 *                                     jne  the fragment for loop
 *                                     ...  the next block, if it ran next
 *
 * A CALL pushes the program's return address, pushes a frame, and follows the caller's link slot.
 *
 *            call f                   push return_address
 *                                     mov  r10, [top]  ;  add r10, 32
 *                                     mov  [r10 + caller], r11
 *                                     cmp  r10, [limit]  ;  jae to C
 *                                     mov  [r10 + sp], rsp
 *                                     mov  [r10 + return], return_address
 *                                     mov  r11, [r11 + link]  ;  test r11, r11  ;  jz to C
 *                                     mov  [top], r10
 *                                     jmp  the fragment for f
 *
 * A RETURN cannot know who reads the flags next, so it keeps them in ax. It checks the top frame,
 * and looks its target up in a table, as any computed transfer does.
 *
 *            ret                      mov  r10, [rsp]
 *                                     put rax, the flags and rcx aside
 *                                     mov  rcx, [top]
 *                                     cmp  rsp, [rcx + sp]  ;  jne to C
 *                                     cmp  r10, [rcx + return]  ;  jne to C
 *                                     mov  r11, [rcx + caller]
 *                                     pop the frame, and the program's stack
 *                                     find r10 in the table of targets, or go to C
 *                                     bring back rcx, the flags and rax
 *                                     jmp  r10
 *
 * From the bottom up:
 *
 *     assemble, cache       amd64 instructions, and the memory for them
 *     machine, floating     the registers, and the gates between generated code and C
 *     exit, targets         the ways to C; the table of targets
 *     fragment, piece       what was made from where, for discarding it and for faults
 *     draft, flags          reading a block, and where its flags are dead
 *     copy, count, transfer, link, translate     writing a fragment
 *     trap, run, native     faults, the slow paths, and the core's side */
#ifndef FLAMEGRIND_NATIVE_H
#define FLAMEGRIND_NATIVE_H

#include "base/host.h"

/* Before the command line is read. */
void native_register(void);
/* After it. The engine takes over when the core first runs the program, if it is wanted
 * and it can. Otherwise VEX goes on, and the tool says why. */
void native_start(bool is_wanted, size_t cache_size);
/* The core is translating a block, which shows whether it ran the last one past the engine. */
void native_notice_translation(void);

#endif
