/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The native engine: it runs the program's own instructions, copied into a cache a block at a time,
 * with the counting woven in. It takes the place of VEX's dispatcher. The core keeps system calls,
 * signals, threads, client requests and gdb, and VEX runs the odd instruction, one at a time.
 *
 * Two registers are borrowed. r11 holds the context and r10 is scratch, and the program's values
 * for them live in memory. The program's stack holds only what the program put there.
 *
 * A BLOCK counts itself where the flags are dead: here before `add`, which sets them all. It closes
 * a loop, so each carry out of its counter's lowest byte also uses up some of the time slice.
 *
 *     loop:  mov  eax, [rdi]          mov  eax, [rdi]
 *            add  r10, rax            add  byte [r11 + slot], 1  ;  jc carry
 *            cmp  rdi, rsi            mov  r10, [the program's r10]
 *            jne  loop                add  r10, rax
 *                                     cmp  rdi, rsi
 *                                     mov  [the program's r10], r10
 *                                     jne  the fragment for loop
 *                                     ...  the next block
 *
 * A CALL pushes the program's return address, pushes a frame, and follows the caller's link slot.
 * Then it makes a real call with the stack pointer in that frame, so that the return is predicted.
 *
 *            call f                   push return_address
 *                                     put rax and the flags aside, unless they are dead at f
 *                                     mov  r10, [top]  ;  add r10, 40
 *                                     mov  [r10 + caller], r11
 *                                     cmp  r10, [limit]  ;  jae to C
 *                                     mov  [r10 + sp], rsp
 *                                     mov  [r10 + return], return_address
 *                                     mov  r11, [r11 + link]  ;  test r11, r11  ;  jz to C
 *                                     mov  [top], r10
 *                                     bring back the flags and rax
 *                                     lea  rsp, [r10 + 40]
 *                                     call the fragment for f, which begins: mov rsp, [r10 + sp]
 *                             resume: lea  rsp, [r10 + 8]
 *                                     bring back the flags and rax
 *                                     ...  the next block
 *
 * A RETURN cannot know who reads the flags next, so it keeps them in ax while it checks the frame.
 *
 *            ret                      mov  r10, [top]
 *                                     put rax and the flags aside
 *                                     cmp  rsp, [r10 + sp]  ;  jne to C
 *                                     mov  rsp, [rsp]
 *                                     cmp  rsp, [r10 + return]  ;  jne to C
 *                                     mov  r11, [r10 + caller]  ;  pop the frame
 *                                     lea  rsp, [r10 + resume]
 *                                     mov  r10, [r10 + sp]
 *                                     ret
 *
 * A computed call or jump finds its callee's context in a memo or the edge cache, and its code in a
 * table.
 *
 * From the bottom up:
 *
 *     assemble, cache       amd64 instructions, and the memory for them
 *     machine, floating     the registers, and the gates between generated code and C
 *     exit, targets, returns     the ways to C, to a computed target and back to a caller
 *     fragment, piece       what was made from where, for discarding it and for faults
 *     draft, flags          reading a block, and where its flags are dead
 *     copy, count, probe, transfer, link, translate     writing a fragment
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
