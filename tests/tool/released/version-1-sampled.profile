# callgrind format
version: 1
creator: flamegrind-0.1.0
#:flamegrind 1
pid: 3584
cmd: ./spin
part: 1
desc: Trigger: Program termination
desc: Sampled: Costs are microseconds. Call counts are unknown, and written as 1.
positions: instr line
event: Cpu : Sampled CPU time (us)
event: Wait : Sampled wait time (us)
events: Cpu Wait
summary: 99229 0
#:run 3583-1798194547
#:event cpu us
#:event wait us
#:sampled 26 0 250
#:samples 0 26 0
#:samples 1 0 0
#:time 109715 99229
#:object fad69a4234eba4e653e473adb5249f858e646f0e 10504 1798194547 /example/spin
#:f 1 401010 f _start
#:f 1 401000 f work
#:t 1 1 spin
#:c 1 1 - n 0
#:c 1 2 13 c 0
#:x 3 2 0 30518
#:x 3 5 0 49065
#:x 3 1 0 19646
#:timeline 4000
#:span 1 3 0 106883 0
ob=(1) /example/spin
fl=(1) /example/work.h
fn=(1) work
0x401001 14 19646 0
0x401002 14 30518 0
0x401005 14 49065 0
ob=(1)
fl=(2) /example/spin.c
fn=(2) _start
cob=(1)
cfi=(1)
cfn=(1)
calls=1 0x401000 14
0x40101d 2 99229 0
0x40101d 2 0 0
totals: 99229 0
#:end
#:seal 1
#:s-object d c x fad69a4234eba4e653e473adb5249f858e646f0e 10504 1798194547 /example/spin
#:s-file /example/spin.c
#:s-text #include "work.h"
#:s-text void _start(void) { work(300 * UNIT); __asm__ volatile("syscall" : : "a"(60), "D"(0)); }
#:s-function 1 1 2 - _start
#:s-frame 1 1 2
#:s-code 1 1 - 13 1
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
#:s-frame 2 2 17
#:s-function 1 2 13 - spin
#:s-frame 3 2 14 2
#:s-code 2 2 - 1 3
#:sealed
