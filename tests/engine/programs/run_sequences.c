/* Runs each of world.S's sequences from a seeded state, and prints the state after it and at each
 * fault. The output depends only on the processor and on the arguments.
 *
 * Usage: run_sequences static|generated|file ADDRESS handlers|no-handlers [SEED]
 * A timer interrupts all the while. Standard error says how often it met a sequence. */
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

enum { PAGE = 4096, RSP = 4, ARITHMETIC_FLAGS = 0x8d5, DIRECTION_FLAG = 0x400 };

typedef struct Data {
    uint64_t registers[16], vectors[64], floats[64], flags, entry, caller_rsp, kept_rsp, stack_end;
    uint32_t resume_at, hides_flags;
    _Alignas(2048) uint8_t saved_state[2048];
    uint64_t witnessed[512], scratch[512], guard[512], stack[512], past_file_end[512];
} Data;

typedef struct Sequence {
    uint32_t seed, offset;
} Sequence;

extern char world[], world_data[], enter[], __executable_start[], etext[];
extern const Sequence sequences[];
__thread uint64_t thread_scratch[64];

static char *base;
static Data *data;
static uint32_t current;
static volatile long ticks_inside;

static void require(bool holds, const char *what) {
    if (holds) return;
    perror(what);
    _exit(3);
}

static uint64_t mix(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

/* A quarter of the words are small, so that comparisons come out both ways. */
static void fill(uint64_t *words, size_t size, uint64_t *state) {
    for (size_t i = 0; i < size / 8; i++) {
        uint64_t word = mix(*state += 0x9e3779b97f4a7c15);
        words[i] = word >> 62 ? mix(word) : word % 3 - 1;
    }
}

static void print_hash(const char *name, const uint64_t *words, size_t size) {
    uint64_t hash = 0;
    for (size_t i = 0; i < size / 8; i++) hash = mix(hash + words[i]);
    printf(" %s=%lx", name, hash);
}

static void print_registers(const uint64_t *values, uint64_t flags) {
    static const char *const names[] = {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi",
                                        "r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};
    for (int i = 0; i < 16; i++) printf(" %s=%lx", names[i], values[i]);
    printf(" flags=%lx", flags & (ARITHMETIC_FLAGS | DIRECTION_FLAG));
}

/* What a handler may do, and the interrupted code must not see. */
static void spoil_state(void) {
    static const uint32_t round_up = 0x5f80;
    __asm__ volatile("cld; fninit; fldpi; fstp %%st; vzeroall; ldmxcsr %0; mov $1, %%r10; "
                     "mov $1, %%r11" ::"m"(round_up)
                     : "r10", "r11", "memory");
}

static void on_fault(int number, siginfo_t *info, void *context) {
    static const int order[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                REG_R12, REG_R13, REG_R14, REG_R15};
    spoil_state();
    greg_t *saved = ((ucontext_t *)context)->uc_mcontext.gregs;
    uint64_t values[16];
    for (int i = 0; i < 16; i++) values[i] = saved[order[i]];
    /* Valgrind makes up these two signals, with codes of its own. */
    bool is_made_up = number == SIGILL || number == SIGTRAP;
    printf("%u signal=%d code=%d address=%p offset=%llx", current, number,
           is_made_up ? 0 : info->si_code, number == SIGTRAP ? NULL : info->si_addr,
           saved[REG_RIP] - (greg_t)base);
    print_registers(values, data->hides_flags ? 0 : saved[REG_EFL]);
    putchar('\n');
    if (data->resume_at)
        saved[REG_RIP] = (greg_t)base + data->resume_at;
    else
        require(!mprotect(data->guard, PAGE, PROT_READ | PROT_WRITE), "mprotect");
}

static void on_tick(int number, siginfo_t *info, void *context) {
    (void)number, (void)info;
    spoil_state();
    char *at = (char *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    if (at >= base && at <= (char *)data->guard)
        ticks_inside++;
    else
        require(at >= __executable_start && at < etext, "interrupted outside the program");
}

static void handle(int number, void (*handler)(int, siginfo_t *, void *)) {
    struct sigaction action = {.sa_sigaction = handler,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    sigfillset(&action.sa_mask);
    require(!sigaction(number, &action, NULL), "sigaction");
}

static void map(void *address, size_t size, int protection, int flags, FILE *file) {
    flags |= MAP_PRIVATE | (file ? 0 : MAP_ANONYMOUS);
    require(mmap(address, size, protection, flags, file ? fileno(file) : -1, 0) == address, "mmap");
}

static void place_world(const char *how, uintptr_t address) {
    size_t size = world_data - world;
    base = strcmp(how, "static") ? (char *)address : world;
    data = (Data *)(base + size);
    if (base != world) {
        map(base, size + sizeof *data, PROT_READ | PROT_WRITE | PROT_EXEC, 0, NULL);
        memcpy(base, world, size);
    }
    if (!strcmp(how, "file")) {
        FILE *file = fopen("world.code", "w+");
        require(file && fwrite(world, size, 1, file) && !fflush(file), "world.code");
        map(base, size, PROT_READ | PROT_EXEC, MAP_FIXED, file);
    }
    map(data, sizeof *data, PROT_READ | PROT_WRITE, MAP_FIXED, NULL);
    map(data->past_file_end, PAGE, PROT_READ, MAP_FIXED, fopen("empty", "w+"));
}

static void run(const Sequence *sequence) {
    uint64_t state = current = sequence->seed;
    fill(data->registers, sizeof data->registers + sizeof data->vectors, &state);
    fill(data->witnessed, 4 * PAGE, &state);
    fill(thread_scratch, sizeof thread_scratch, &state);
    data->flags = mix(state) & ARITHMETIC_FLAGS;
    data->registers[RSP] = (uintptr_t)&data->stack[500];
    data->hides_flags = 0;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0) & -PAGE;
    if (here - data->stack_end > 1500 * PAGE) data->stack_end = here - 16 * PAGE;
    require(!syscall(SYS_arch_prctl, ARCH_SET_GS, 64L), "arch_prctl");
    require(!mprotect(data->guard, PAGE, PROT_NONE), "mprotect");
    ((void (*)(void *))(base + (enter - world)))(base + sequence->offset);
    require(!mprotect(data->guard, PAGE, PROT_READ | PROT_WRITE), "mprotect");

    printf("%u end", current);
    print_registers(data->registers, data->flags);
    printf(" x87=%lx mxcsr=%x", data->floats[0] & 0xffffffffff, (uint32_t)data->floats[3]);
    print_hash("st", &data->floats[4], 128);
    print_hash("vectors", data->vectors, sizeof data->vectors);
    print_hash("witnessed", data->witnessed, PAGE);
    print_hash("scratch", data->scratch, PAGE);
    print_hash("guard", data->guard, PAGE);
    print_hash("stack", data->stack, PAGE);
    print_hash("thread", thread_scratch, sizeof thread_scratch);
    putchar('\n');
}

int main(int argc, char **argv) {
    static char signal_stack[1 << 17];
    if (argc < 4) return 2;
    setlinebuf(stdout);
    place_world(argv[1], strtoul(argv[2], NULL, 0));
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    if (!strcmp(argv[3], "handlers"))
        for (const int *n = (int[]){SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, 0}; *n; n++)
            handle(*n, on_fault);
    handle(SIGALRM, on_tick);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    for (const Sequence *sequence = sequences; sequence->seed; sequence++)
        if (argc == 4 || sequence->seed == strtoul(argv[4], NULL, 0)) run(sequence);
    fprintf(stderr, "%ld ticks\n", ticks_inside);
    return 0;
}
