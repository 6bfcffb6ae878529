# callgrind format
version: 1
creator: flamegrind-0.1.0
#:flamegrind 1
pid: 3569
cmd: ./app
part: 1
desc: Trigger: Program termination
positions: instr line
event: Wait : Blocked in system calls (us)
events: Ir Wait
summary: 5402 0
#:run 00000dee6b2e45730ed94817
#:event instructions instructions
#:event wait us
#:time 21373 23177
#:object 92da5897692584f7e720e83db4d144dbfcfc3bfc 12776 1798194547 /example/app
#:file /example/freestanding.c
#:f 1 401170 f _start
#:l 0 1 47 9 1 48 24 1 47 43 1 48 54 1 47 68 1 48 245 1 49 257 1 50 259 1 49 264 1 50 287 1 51
#:b 0 184748384731424454454544544455544555545565545454544436 c 64
#:e 239 245
#:b 64 4454454544544455544555545565545454544436 c 64
#:e 239 245
#:b 245 7525 k
#:b 264 8235 k
#:b 282 32 c 272
#:e 285 287
#:b 272 235 k
#:b 287 522 f
#:f 1 401020 f sort
#:l 0 1 9 9 1 8 40 1 10 48 1 12 60 1 14 64 1 13 66 1 14 78 1 15 80 1 11 89 1 18 92 1 17 95 1 21 98 1 20 101 1 18 105 1 20 108 1 21 112 1 18 122 1 21 127 1 19 129 1 20 137 1 9 143 1 22
#:b 0 36 c 158
#:b 9 23223213144435323 k
#:b 56 22 c 80
#:b 80 432 c 48
#:e 87 89
#:b 48 323 k
#:b 89 33334345235235 k
#:b 158 1 r
#:b 137 42 c 32
#:e 141 143
#:b 32 4435323 k
#:b 60 4235222432 c 48
#:e 87 89
#:b 143 41122221 r
#:f 1 401010 f compare
#:l 0 1 6 4 1 7
#:b 0 221 r
#:f 1 4010c0 f choose
#:l 0 1 23 6 1 24 64 1 39 79 1 40 80 1 23 84 1 42 94 1 46 104 1 26 120 1 29 135 1 30 144 1 32 152 1 33 168 1 36 175 1 37
#:b 0 337234232722232 c 63
#:b 47 7432 i
#:b 104 55 j -192
#:b 120 61261 r
#:b 144 8 f
#:b 152 55 j -192
#:b 168 71 r
#:b 64 6361 r
#:b 80 455 k
#:b 94 41 r
#:b 63 1 r
#:file /example/work.h
#:f 1 401000 f work
#:l 0 2 14 7 2 18
#:b 0 1132 c 0
#:e 5 7
#:b 7 1 r
#:object - 0 0 [generated]
#:f 2 401298 f [generated]+0x401298
#:t 1 1 
#:c 1 1 - n 0 1 +1 9 1 1 1 50 1 49 1
#:c 1 2 259 c 1 1 1 130 98 4 123 7 +1 7 1 6 32 3 1
#:c 1 3 53 c 130 130
#:c 2 2 132 c 7 25 9 68 32 7 50 18 16 18 9 9 36 11 9
#:c 1 3 53 c 68 68
#:c 5 4 277 c 50 50 43 8 7 7 7 7 7 7 7 7
#:c 1 5 109 t 8 8 8 8
#:c 2 5 157 t 7 14 7 7
#:c 3 5 89 c 7 35 7 7
#:c 9 6 294 t 1
#:k 5 132 5 18

ob=(1) /example/app
fl=(1) /example/freestanding.c
fn=(1) _start
0x401170 47 1
+1 * 1
+8 +1 1
+4 * 1
+7 * 1
+4 -1 1
+8 * 1
+3 * 1
+8 +1 1
+4 * 1
+7 -1 1
+3 * 1
+1 * 1
+4 * 1
+2 * 10
+4 +1 10
+4 * 10
+5 * 10
+4 * 10
+4 * 10
+5 * 10
+4 * 10
+5 * 10
+4 * 10
+4 * 10
+5 * 10
+4 * 10
+4 * 10
+4 * 10
+5 * 10
+5 * 10
+5 * 10
+4 * 10
+4 * 10
+5 * 10
+5 * 10
+5 * 10
+5 * 10
+4 * 10
+5 * 10
+5 * 10
+6 * 10
+5 * 10
+5 * 10
+4 * 10
+5 * 10
+4 * 10
+5 * 10
+4 * 10
+5 * 10
+4 * 10
+4 * 10
+4 * 10
+3 * 10
+6 +1 1
+7 * 1
+5 +1 1
+2 -1 1
cfn=(2) sort
calls=1 0x401020 9
* * 3402
+5 +1 1
+8 * 50
+2 * 50
+3 * 50
cfn=(4) choose
calls=50 0x4010c0 23
* * 1328
+5 * 50
+3 * 50
+2 +1 1
+5 * 1
+2 * 1
cob=(2) [generated]
cfi=???
cfn=(6) [generated]+0x401298
calls=1 0x401298 0
* * 0

fl=(1)
fn=(2)
0x401020 9 26
+3 * 26
+6 -1 10
+2 * 10
+3 * 10
+2 * 10
+2 * 10
+3 * 10
+2 * 10
+1 * 10
+3 * 10
+1 * 10
+4 * 25
+4 * 25
+4 +2 25
+3 * 25
+5 +2 198
+3 * 198
+2 * 198
cfn=(3) compare
calls=198 0x401010 6
* * 594
+3 * 198
+2 * 198
+2 +2 68
+4 -1 68
+2 +1 68
+3 * 68
+5 * 68
+2 * 68
+2 +1 68
+2 -4 198
+4 * 198
+3 * 198
+2 +7 25
+3 -1 25
+3 +4 25
+3 -1 25
+3 -2 25
+4 +2 25
+3 +1 25
+4 -3 25
+5 * 25
+2 * 25
+3 +3 25
+5 -2 25
+2 +1 25
+3 * 25
cfn=(2)
calls=25 0x401020 9
* * 0
+5 -11 25
+4 * 25
+2 +13 10
+4 * 10
+1 * 10
+1 * 10
+2 * 10
+2 * 10
+2 * 10
+2 * 10
+1 * 16

fl=(1)
fn=(3)
0x401010 6 198
+2 * 198
+2 +1 198

fl=(1)
fn=(4)
0x4010c0 23 50
+3 * 50
+3 +1 50
+7 * 50
+2 * 50
+3 * 50
+4 * 50
+2 * 50
+3 * 50
+2 * 50
+7 * 50
+2 * 50
+2 * 50
+2 * 50
+3 * 50
+2 * 43
+7 * 43
+4 * 43
+3 * 43
+2 * 7
+1 +15 7
+6 * 7
+3 * 7
+6 +1 7
+1 -17 7
+4 +19 7
+5 * 7
cfi=(2) /example/work.h
cfn=(5) work
calls=7 0x401000 14
* * 147
+5 +4 7
+4 * 7
+6 -20 8
+5 * 8
cfi=(2)
cfn=(5)
calls=8 0x401000 14
* * 40
+11 +3 7
+6 * 7
+1 * 7
+2 * 7
+6 +1 7
+9 +2 7
+8 +1 7
+5 * 7
cfi=(2)
cfn=(5)
calls=7 0x401000 14
* * 63
+11 +3 7
+7 +1 7

fl=(2)
fn=(5)
0x401000 14 57
+1 * 57
+1 * 57
+3 * 57
+2 +4 22

totals: 5402 0
#:end
#:seal 1
#:s-object d c x 92da5897692584f7e720e83db4d144dbfcfc3bfc 12776 1798194547 /example/app
#:s-file /example/freestanding.c
#:s-text /* Compiled code with no libc, small enough to single-step: a sort with a callback, a switch, a
#:s-text  * recursion and a tail call. */
#:s-text #include "work.h"
#:s-text static int numbers[40];
#:s-text KEEP static int compare(int left, int right) {
#:s-text     return left - right;
#:s-text }
#:s-text KEEP static void sort(int *from, int count, int (*order)(int, int)) {
#:s-text     if (count < 2) return;
#:s-text     int low = 0;
#:s-text     for (int i = 1; i < count; i++)
#:s-text         if (order(from[i], from[0]) < 0) {
#:s-text             int moved = from[i];
#:s-text             from[i] = from[++low];
#:s-text             from[low] = moved;
#:s-text         }
#:s-text     int pivot = from[0];
#:s-text     from[0] = from[low];
#:s-text     from[low] = pivot;
#:s-text     sort(from, low, order);
#:s-text     sort(from + low + 1, count - low - 1, order);
#:s-text }
#:s-text KEEP static void choose(int which) {
#:s-text     switch (which % 7) {
#:s-text     case 0:
#:s-text         work(1);
#:s-text         break;
#:s-text     case 1:
#:s-text         numbers[0] /= which;
#:s-text         break;
#:s-text     case 2:
#:s-text         __atomic_fetch_add(&numbers[1], 2, __ATOMIC_SEQ_CST);
#:s-text         work(2);
#:s-text         break;
#:s-text     case 3:
#:s-text         numbers[2] ^= 3;
#:s-text         break;
#:s-text     case 4:
#:s-text         numbers[3] *= 5;
#:s-text         break;
#:s-text     case 5:
#:s-text         work(5);
#:s-text         BARRIER();
#:s-text         break;
#:s-text     }
#:s-text }
#:s-text __attribute__((force_align_arg_pointer)) void _start(void) {
#:s-text     for (int i = 0; i < 40; i++) numbers[i] = i * 17 % 41;
#:s-text     sort(numbers, 40, compare);
#:s-text     for (int i = 0; i < 50; i++) choose(i);
#:s-text     __asm__ volatile("syscall" : : "a"(60), "D"(0));
#:s-text     __builtin_unreachable();
#:s-text }
#:s-function 1 1 47 - _start
#:s-frame 1 1 47
#:s-frame 1 1 48
#:s-frame 1 1 49
#:s-frame 1 1 50
#:s-frame 1 1 51
#:s-code 1 1 - 0 1 9 2 24 1 43 2 54 1 68 2 245 3 257 4 259 3 264 4 287 5
#:s-function 1 1 8 - sort
#:s-frame 2 1 9
#:s-frame 2 1 8
#:s-frame 2 1 10
#:s-frame 2 1 12
#:s-frame 2 1 14
#:s-frame 2 1 13
#:s-frame 2 1 15
#:s-frame 2 1 11
#:s-frame 2 1 18
#:s-frame 2 1 17
#:s-frame 2 1 21
#:s-frame 2 1 20
#:s-frame 2 1 19
#:s-frame 2 1 22
#:s-code 2 2 - 0 6 9 7 40 8 48 9 60 10 64 11 66 10 78 12 80 13 89 14 92 15 95 16 98 17 101 14 105 17 108 16 112 14 122 16 127 18 129 17 137 6 143 19
#:s-function 1 1 5 - compare
#:s-frame 3 1 6
#:s-frame 3 1 7
#:s-code 3 3 - 0 20 4 21
#:s-function 1 1 23 - choose
#:s-frame 4 1 23
#:s-frame 4 1 24
#:s-frame 4 1 39
#:s-frame 4 1 40
#:s-frame 4 1 42
#:s-frame 4 1 46
#:s-frame 4 1 26
#:s-frame 4 1 29
#:s-frame 4 1 30
#:s-frame 4 1 32
#:s-frame 4 1 33
#:s-frame 4 1 36
#:s-frame 4 1 37
#:s-code 4 4 - 0 22 6 23 64 24 79 25 80 22 84 26 94 27 104 28 120 29 135 30 144 31 152 32 168 33 175 34
#:s-file /example/work.h
#:s-text /* A leaf whose cost is proportional to n, so that shares follow from the source. */
#:s-text #ifdef __clang__
#:s-text #define KEEP __attribute__((noinline, used))
#:s-text #else
#:s-text #define KEEP __attribute__((noipa))
#:s-text #endif
#:s-text #define BARRIER() __asm__ volatile("" ::: "memory") /* stops a tail call */
#:s-text #define UNIT 1000000L
#:s-text #ifndef SCALE
#:s-text #define SCALE 1 /* for tests that compare a run with a longer one */
#:s-text #endif
#:s-text 
#:s-text static inline __attribute__((always_inline)) void spin(long n) {
#:s-text     __asm__ volatile("1: nop\x5cn nop\x5cn dec %0\x5cn jg 1b" : "+r"(n) : : "cc");
#:s-text }
#:s-text KEEP __attribute__((unused)) static void work(long n) {
#:s-text     spin(n);
#:s-text }
#:s-function 1 2 16 - work
#:s-frame 5 2 17
#:s-function 1 2 13 - spin
#:s-frame 6 2 14 35
#:s-frame 5 2 18
#:s-code 5 5 - 0 36 7 37
#:s-object - - - - 0 0 [generated]
#:sealed
