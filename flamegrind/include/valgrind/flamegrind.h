/* SPDX-License-Identifier: MIT
 *
 * Copyright (c) the Flamegrind authors
 *
 * This file alone is under the MIT licence, so that any program may include it:
 *
 * Permission is hereby granted, free of charge, to any person obtaining a copy of this software and
 * associated documentation files (the "Software"), to deal in the Software without restriction,
 * including without limitation the rights to use, copy, modify, merge, publish, distribute,
 * sublicense, and/or sell copies of the Software, and to permit persons to whom the Software is
 * furnished to do so, subject to the following conditions:
 *
 * The above copyright notice and this permission notice shall be included in all copies or
 * substantial portions of the Software.
 *
 * THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT
 * NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND
 * NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM,
 * DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
 * OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE.
 */

/* Regions, marks and control of Flamegrind from inside a program. Outside Flamegrind each macro
 * costs a few instructions and does nothing. The header needs no other, and no library. Define
 * NVALGRIND or NFLAMEGRIND to compile the macros out. */
#ifndef FLAMEGRIND_H
#define FLAMEGRIND_H

/* Programs have these numbers compiled in: they never change. 0x4647 is "FG". */
enum {
    FLAMEGRIND_REQUEST_BEGIN = 0x46470000,
    FLAMEGRIND_REQUEST_END = 0x46470001,
    FLAMEGRIND_REQUEST_ELAPSED = 0x46470002,
    FLAMEGRIND_REQUEST_MARK = 0x46470003,
    FLAMEGRIND_REQUEST_START = 0x46470004,
    FLAMEGRIND_REQUEST_STOP = 0x46470005,
    FLAMEGRIND_REQUEST_ZERO = 0x46470006,
    FLAMEGRIND_REQUEST_DUMP = 0x46470007
};

/* The words of a request: its number, a text, and the text's length plus one (0: it ends in NUL).
 */
static __inline__ __attribute__((always_inline, artificial, unused)) unsigned long
flamegrind_request(unsigned long number, const char *text) {
    unsigned long answer = 0;
#if (defined(__x86_64__) || defined(__aarch64__)) && !defined(__ILP32__) && !defined(NVALGRIND) && \
    !defined(NFLAMEGRIND)
    struct {
        unsigned long number;
        const char *text;
        unsigned long rest[4];
    } words = {0, 0, {0, 0, 0, 0}};
    words.number = number;
    words.text = text;
    /* Valgrind's marker for a request: four rotations that add up to none, then an idle swap. */
#ifdef __x86_64__
    __asm__ __volatile__("{rolq $3, %%rdi|rol rdi, 3}\n\t{rolq $13, %%rdi|rol rdi, 13}\n\t"
                         "{rolq $61, %%rdi|rol rdi, 61}\n\t{rolq $51, %%rdi|rol rdi, 51}\n\t"
                         "{xchgq %%rbx, %%rbx|xchg rbx, rbx}"
                         : "+d"(answer)
                         : "a"(&words)
                         : "cc", "memory");
#else
    __asm__ __volatile__("mov x4, %1\n\tmov x3, #0\n\t"
                         "ror x12, x12, #3\n\tror x12, x12, #13\n\t"
                         "ror x12, x12, #51\n\tror x12, x12, #61\n\t"
                         "orr x10, x10, x10\n\tmov %0, x3"
                         : "=r"(answer)
                         : "r"(&words)
                         : "x3", "x4", "cc", "memory");
#endif
#else
    (void)number;
    (void)text;
#endif
    return answer;
}

/* Regions nest, belong to their thread, and add up by name. The name is copied. */
#define FLAMEGRIND_BEGIN(name) ((void)flamegrind_request(FLAMEGRIND_REQUEST_BEGIN, (name)))
#define FLAMEGRIND_END(name) ((void)flamegrind_request(FLAMEGRIND_REQUEST_END, (name)))

/* The instructions in all runs of a region so far, open ones included; 0 outside Flamegrind. */
#define FLAMEGRIND_ELAPSED(name) flamegrind_request(FLAMEGRIND_REQUEST_ELAPSED, (name))

/* An instant on the timeline. */
#define FLAMEGRIND_MARK(name) ((void)flamegrind_request(FLAMEGRIND_REQUEST_MARK, (name)))

/* Start or stop counting, in all threads. To begin stopped, run with --instr-atstart=no. */
#define FLAMEGRIND_START() ((void)flamegrind_request(FLAMEGRIND_REQUEST_START, 0))
#define FLAMEGRIND_STOP() ((void)flamegrind_request(FLAMEGRIND_REQUEST_STOP, 0))

/* Forget the costs so far, or write them to a file of their own and then forget them. */
#define FLAMEGRIND_ZERO() ((void)flamegrind_request(FLAMEGRIND_REQUEST_ZERO, 0))
#define FLAMEGRIND_DUMP() ((void)flamegrind_request(FLAMEGRIND_REQUEST_DUMP, 0))
#define FLAMEGRIND_DUMP_AT(label) ((void)flamegrind_request(FLAMEGRIND_REQUEST_DUMP, (label)))

#ifdef __cplusplus
namespace flamegrind {

/* A region that lasts as long as this object. The name must too. */
class Scope {
  public:
    inline __attribute__((always_inline, artificial)) explicit Scope(const char *name)
        : name_(name) {
        FLAMEGRIND_BEGIN(name_);
    }
    inline __attribute__((always_inline, artificial)) ~Scope() {
        FLAMEGRIND_END(name_);
    }

  private:
    Scope(const Scope &);
    Scope &operator=(const Scope &);
    const char *name_;
};

} // namespace flamegrind

#define FLAMEGRIND_JOIN_(left, right) left##right
#define FLAMEGRIND_SCOPE_NAME_(line) FLAMEGRIND_JOIN_(flamegrind_scope_, line)
/* A region from here to the end of the enclosing block, however that is left. */
#define FLAMEGRIND_SCOPE(name) const ::flamegrind::Scope FLAMEGRIND_SCOPE_NAME_(__LINE__)(name)
#endif

#endif
