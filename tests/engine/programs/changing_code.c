/* Code that changes or moves while the program runs, in the way that the argument names.
 * Running a stale copy changes what is printed. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

enum { PAGE = 4096, ROUNDS = 50, RW = PROT_READ | PROT_WRITE, RX = PROT_READ | PROT_EXEC };
typedef int Function(void (*)(void));

static uint8_t *code;
static int round_number;

static uint8_t *map(void *address, size_t size, int protection) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | (address ? MAP_FIXED : 0);
    return mmap(address, size, protection, flags, -1, 0);
}

static void nothing(void) {}

/* Calls its argument, and then returns `value`. The padding moves instructions' boundaries. */
static size_t write_function(uint8_t *at, int value) {
    static const uint8_t call[] = {0x50, 0xff, 0xd7, 0x59}; /* push rax; call rdi; pop rcx */
    uint8_t *end = mempcpy(at, call, sizeof call);
    for (int i = 0; i < value % 3; i++) *end++ = 0x90;
    *end++ = 0xb8; /* mov eax, value */
    end = mempcpy(end, &value, sizeof value);
    *end++ = 0xc3;
    return end - at;
}

/* Often enough for an engine to have linked and predicted all that it will. */
static void run(uint8_t *function) {
    int sum = 0;
    for (int i = 0; i < 20; i++) sum += ((Function *)function)(nothing);
    printf("%d\n", sum);
}

static void rewrite(void) {
    write_function(code, round_number);
}

static void rewrite_protected(void) {
    mprotect(code, PAGE, RW);
    rewrite();
    mprotect(code, PAGE, RX);
}

static void replace_mapping(void) {
    if (round_number % 2) munmap(code, PAGE);
    map(code, PAGE, RW | RX);
    rewrite();
}

static void rewrite_and_tell(void) {
    rewrite();
    VALGRIND_DISCARD_TRANSLATIONS(code, 16);
}

/* The code changes between its calls, and then under a call that will return into it. */
static void change_by(void (*change)(void)) {
    for (round_number = 0; round_number < ROUNDS; round_number++) {
        change();
        run(code);
    }
    for (; round_number < 2 * ROUNDS; round_number++) printf("%d\n", ((Function *)code)(change));
}

static void in_place(void) {
    change_by(rewrite);
}

static void write_xor_execute(void) {
    change_by(rewrite_protected);
}

static void remapped(void) {
    change_by(replace_mapping);
}

static void announced(void) {
    change_by(rewrite_and_tell);
}

static void own_text(void) {
    extern uint8_t spare_text[];
    __asm__(".pushsection .text.spare, \"ax\"; .balign 4096; spare_text: .skip 4096; .popsection");
    code = spare_text;
    change_by(rewrite_protected);
}

static uint8_t *writable_view;

static void rewrite_other_view(void) {
    write_function(writable_view, round_number);
}

static void dual_mapped(void) {
    int file = open("code", O_RDWR | O_CREAT, 0600);
    if (ftruncate(file, PAGE)) exit(2);
    writable_view = mmap(NULL, PAGE, RW, MAP_SHARED, file, 0);
    code = mmap(NULL, PAGE, RX, MAP_SHARED, file, 0);
    change_by(rewrite_other_view);
}

static void moved(void) {
    for (int i = 0; i < ROUNDS; i++) {
        uint8_t *fresh = map(NULL, PAGE, RW);
        write_function(fresh, i);
        mprotect(fresh, PAGE, RX);
        run(fresh);
        run(mremap(fresh, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, code));
    }
}

/* As an inline cache does: one direct jump is aimed at one function after another. */
static void retargeted(void) {
    for (int i = 1; i <= ROUNDS; i++) write_function(code + 32 * i, i);
    for (int i = 0; i < 3 * ROUNDS; i++) {
        code[0] = 0xe9;
        memcpy(code + 1, &(int32_t){32 * (1 + i * 7 % ROUNDS) - 5}, 4);
        run(code);
    }
}

/* A loop that adds to the immediate of its own first instruction. */
static void self_patching(void) {
    static const uint8_t loop[] = {
        0x31, 0xc0,                         /*    xor eax, eax */
        0xb9, 100,  0,    0,    0,          /*    mov ecx, 100 */
        0x05, 0,    0,    0,    0,          /* 1: add eax, 0 */
        0xff, 0x05, 0xf6, 0xff, 0xff, 0xff, /*    inc dword [1b + 1] */
        0xff, 0xc9, 0x75, 0xf1, 0xc3,       /*    dec ecx; jnz 1b; ret */
    };
    run(memcpy(code, loop, sizeof loop));
}

/* The function crosses into the second page, which alone changes, or ends where memory does. */
static void at_page_edges(void) {
    munmap(code + 2 * PAGE, PAGE);
    for (int i = 0; i < ROUNDS; i++) {
        uint8_t text[16];
        size_t size = write_function(text, 3 * i);
        mprotect(code + PAGE, PAGE, RW);
        memcpy(code + PAGE - 5, text, i ? 0 : 5);
        memcpy(code + PAGE, text + 5, size - 5);
        memcpy(code + 2 * PAGE - size, text, size);
        mprotect(code, i ? 0 : PAGE, RX);
        mprotect(code + PAGE, PAGE, RX);
        run(code + PAGE - 5);
        run(code + 2 * PAGE - size);
    }
}

static void reloaded(void) {
    for (int i = 0; i < 10; i++) {
        void *library = dlopen(i % 2 ? "./odd.so" : "./even.so", RTLD_LAZY);
        run(dlsym(library, "entry"));
        dlclose(library);
    }
}

int main(int argc, char **argv) {
#define WAY(name)                                                                                  \
    if (argc == 2 && !strcmp(argv[1], #name)) return name(), 0
    code = map(NULL, 3 * PAGE, RW | RX);
    WAY(in_place);
    WAY(write_xor_execute);
    WAY(remapped);
    WAY(announced);
    WAY(own_text);
    WAY(dual_mapped);
    WAY(moved);
    WAY(retargeted);
    WAY(self_patching);
    WAY(at_page_edges);
    WAY(reloaded);
    return 2;
}
