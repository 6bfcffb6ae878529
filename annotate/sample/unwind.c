// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/unwind.h"

#include "os/procfs.h"

#include <string.h>

enum { DEEPEST_STACK = 16384, WORD = 8, RECENT_READS = 32, FURTHEST_FRAME_POINTER = 8192 };

typedef struct {
    uint64_t address, word;
} Read;

struct Unwinder {
    Space *space;
    Dwfl *dwfl;
    unsigned version; // of the space that `dwfl` describes

    const Snapshot *snapshot;
    Registers registers;
    Backtrace trace;
    uint64_t last_sp; // of the outermost frame so far
    Read reads[RECENT_READS];
    unsigned read_count;
};

static pid_t no_more_threads(Dwfl *dwfl, void *unwinder, void **thread) {
    (void)dwfl, (void)unwinder, (void)thread;
    return 0;
}

static bool any_thread(Dwfl *dwfl, pid_t tid, void *unwinder, void **thread) {
    (void)dwfl, (void)tid;
    *thread = unwinder;
    return true;
}

static bool read_word(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word, void *data) {
    (void)dwfl;
    Unwinder *unwinder = data;
    if (!snapshot_word(unwinder->snapshot, address, word)) return false;
    *word = cpu_plain_address(*word);
    unwinder->reads[unwinder->read_count++ % RECENT_READS] = (Read){address, *word};
    return true;
}

static bool set_registers(Dwfl_Thread *thread, void *data) {
    const Registers *registers = &((Unwinder *)data)->registers;
    for (int i = 0; i < CPU_REGISTER_COUNT; i++)
        if (registers->known >> i & 1)
            dwfl_thread_state_registers(thread, i, 1, &registers->value[i]);
    dwfl_thread_state_register_pc(thread, registers->value[CPU_PC]);
    return true;
}

static int no_debug_file(Dwfl_Module *module, void **user_data, const char *name, Dwarf_Addr base,
                         const char *path, const char *link, GElf_Word checksum, char **found) {
    (void)module, (void)user_data, (void)name, (void)base;
    (void)path, (void)link, (void)checksum, (void)found;
    return -1;
}

static void describe_space(Unwinder *unwinder) {
    static const Dwfl_Callbacks files = {code_find_elf, no_debug_file, NULL, NULL};
    static const Dwfl_Thread_Callbacks threads = {.next_thread = no_more_threads,
                                                  .get_thread = any_thread,
                                                  .memory_read = read_word,
                                                  .set_initial_registers = set_registers};
    const Space *space = unwinder->space;
    dwfl_end(unwinder->dwfl);
    unwinder->dwfl = dwfl_begin(&files);
    unwinder->version = space->version;
    array_each(loaded, &space->loaded) {
        code_report(unwinder->dwfl, &space->code->loadables.at[loaded->loadable], loaded->start,
                    loaded->end);
    }
    dwfl_report_end(unwinder->dwfl, NULL, NULL);
    dwfl_attach_state(unwinder->dwfl, NULL, unwinder->snapshot->tid, &threads, unwinder);
}

Unwinder *unwinder_new(Space *space) {
    Unwinder *unwinder = allocate(1, sizeof *unwinder);
    unwinder->space = space;
    return unwinder;
}

void unwinder_free(Unwinder *unwinder) {
    dwfl_end(unwinder->dwfl);
    array_free(&unwinder->trace.frames);
    free(unwinder);
}

// A frame's stack pointer is just above its return address. Only libdw 0.188 and later would tell
// us the register itself.
static void note_stack_pointer(Unwinder *unwinder, uint64_t return_address) {
    for (unsigned age = 1; age <= RECENT_READS && age <= unwinder->read_count; age++) {
        const Read *read = &unwinder->reads[(unwinder->read_count - age) % RECENT_READS];
        if (read->word != return_address || read->address < unwinder->last_sp) continue;
        unwinder->last_sp = read->address + WORD;
        return;
    }
}

// The return address that makecontext sets up is the first byte of a function.
static Position coroutine_start(Space *space, uint64_t return_address, Position otherwise) {
    Position start = space_position(space, return_address);
    if (start.routine == NONE || start.offset != 0) return otherwise;
    const char *symbol = space->code->routines.at[start.routine].symbol;
    return strcmp(symbol, "__start_context") == 0 ? start : otherwise;
}

static int add_frame(Dwfl_Frame *frame, void *data) {
    Unwinder *unwinder = data;
    Backtrace *trace = &unwinder->trace;
    Dwarf_Addr pc;
    bool exact;
    if (!dwfl_frame_pc(frame, &pc, &exact)) return DWARF_CB_ABORT;
    uint64_t address = exact ? pc : pc - 1;
    Position position = space_position(unwinder->space, address);
    trace->strayed |= position.routine == NONE;
    if (position.routine == NONE) return DWARF_CB_ABORT;
    if (!exact) position = coroutine_start(unwinder->space, pc, position);
    if (trace->frames.count) note_stack_pointer(unwinder, pc);
    array_push(&trace->frames, (Activation){position, address, exact, false});
    trace->whole = unwinder->space->code->routines.at[position.routine].outermost;
    return trace->whole || trace->frames.count == DEEPEST_STACK ? DWARF_CB_ABORT : DWARF_CB_OK;
}

typedef enum { CALLER_UNDESCRIBED, CALLER_DESCRIBED, CALLER_ABSENT } CallerRule;

// libdw ends a stack in the same way whether it has finished or failed, so ask the tables.
static CallerRule caller_rule(Unwinder *unwinder, uint64_t address) {
    Dwfl_Module *module = dwfl_addrmodule(unwinder->dwfl, address);
    Dwarf_CFI *(*const tables[])(Dwfl_Module *, Dwarf_Addr *) = {dwfl_module_eh_cfi,
                                                                 dwfl_module_dwarf_cfi};
    for (size_t i = 0; module && i < COUNT_OF(tables); i++) {
        Dwarf_Addr bias;
        Dwarf_CFI *table = tables[i](module, &bias);
        Dwarf_Frame *frame;
        if (!table || dwarf_cfi_addrframe(table, address - bias, &frame) != 0) continue;
        Dwarf_Op room[3], *operations;
        size_t count;
        int column = dwarf_frame_info(frame, NULL, NULL, NULL);
        bool undefined = dwarf_frame_register(frame, column, room, &operations, &count) == 0 &&
                         count == 0 && operations;
        free(frame);
        return undefined ? CALLER_ABSENT : CALLER_DESCRIBED;
    }
    return CALLER_UNDESCRIBED;
}

// Adds the frames that these registers lead to.
static void walk(Unwinder *unwinder, const Registers *registers) {
    Backtrace *trace = &unwinder->trace;
    unwinder->registers = *registers;
    unwinder->last_sp = registers->value[CPU_SP];
    unwinder->read_count = 0;
    dwfl_getthread_frames(unwinder->dwfl, unwinder->snapshot->tid, add_frame, unwinder);
    if (!trace->whole && trace->frames.count)
        trace->whole = caller_rule(unwinder, array_last(&trace->frames).address) == CALLER_ABSENT;
}

static bool is_return_address(Unwinder *unwinder, uint64_t address) {
    const Mapping *mapping = maps_find(&unwinder->space->maps, address);
    unsigned char code[CPU_LONGEST_CALL];
    return mapping && mapping->executable &&
           read_memory(unwinder->snapshot->tid, address - sizeof code, code, sizeof code) ==
               sizeof code &&
           cpu_ends_with_call(code);
}

static bool holds_return_address(Unwinder *unwinder, uint64_t slot, uint64_t *address) {
    if (!snapshot_word(unwinder->snapshot, slot, address)) return false;
    *address = cpu_plain_address(*address);
    return is_return_address(unwinder, *address);
}

// Does to the registers what a return would, if `routine` has no frame. A link register that leads
// into the routine itself is left over from a call that it made.
static bool undo_call(Unwinder *unwinder, Id routine, Registers *registers) {
    uint64_t caller = registers->value[CPU_LINK];
    if (!CPU_LINK) {
        if (!holds_return_address(unwinder, registers->value[CPU_SP], &caller)) return false;
        registers->value[CPU_SP] += WORD;
    } else if (!is_return_address(unwinder, caller) ||
               space_position(unwinder->space, caller - 1).routine == routine) {
        return false;
    }
    registers->value[CPU_PC] = caller - 1;
    return true;
}

// Stubs and system-call wrappers may have no unwind tables, and no frame either. libdw would follow
// the frame pointer there, and skip the caller.
static Registers leave_frameless_leaf(Unwinder *unwinder) {
    Registers registers = unwinder->snapshot->registers;
    uint64_t pc = registers.value[CPU_PC];
    if (caller_rule(unwinder, pc) != CALLER_UNDESCRIBED) return registers;
    Position position = space_position(unwinder->space, pc);
    if (position.routine == NONE) return registers;
    if (!undo_call(unwinder, position.routine, &registers)) return registers;
    array_push(&unwinder->trace.frames, (Activation){position, pc, true, false});
    return registers;
}

// A blocked thread's frame pointer is not in /proc. If no inner frame saved it, it still points at
// the frame where the walk ended: just below the first return address above that frame's locals.
static void walk_with_found_frame_pointer(Unwinder *unwinder, Registers registers, size_t kept) {
    Backtrace *trace = &unwinder->trace;
    Activation last = array_last(&trace->frames);
    unsigned char prologue[CPU_PROLOGUE_SIZE];
    size_t length = last.position.offset > 0 && last.position.offset < CPU_PROLOGUE_SIZE
                        ? (size_t)last.position.offset
                        : sizeof prologue;
    length =
        read_memory(unwinder->snapshot->tid, last.address - last.position.offset, prologue, length);
    uint64_t lowest = unwinder->last_sp + cpu_locals_size(prologue, length), caller;

    Registers guess = registers;
    guess.known |= 1U << CPU_FP;
    int tries = 4;
    for (uint64_t fp = lowest; tries && fp < lowest + FURTHEST_FRAME_POINTER; fp += WORD) {
        if (!holds_return_address(unwinder, fp + WORD, &caller)) continue;
        guess.value[CPU_FP] = fp;
        trace->frames.count = kept;
        walk(unwinder, &guess);
        if (trace->whole) return;
        tries--;
    }
    trace->frames.count = kept;
    walk(unwinder, &registers);
}

// libdw calls exact both an interrupted frame and the trampoline between it and the handler.
static void drop_signal_trampolines(Backtrace *trace, size_t first) {
    Activation *frames = trace->frames.at;
    for (size_t outer = trace->frames.count; outer > first + 2; outer--) {
        size_t trampoline = outer - 2;
        if (!frames[trampoline + 1].exact || !frames[trampoline].exact) continue;
        frames[trampoline - 1].handler = true;
        trace->frames.count--;
        memmove(&frames[trampoline], &frames[trampoline + 1],
                (trace->frames.count - trampoline) * sizeof *frames);
        outer--;
    }
}

const Backtrace *unwind(Unwinder *unwinder, const Snapshot *snapshot) {
    Backtrace *trace = &unwinder->trace;
    unwinder->snapshot = snapshot;
    if (!unwinder->dwfl || unwinder->version != unwinder->space->version) describe_space(unwinder);
    if (unwinder->space->generated) generated_expire(unwinder->space->generated);
    trace->frames.count = 0;
    trace->whole = false;
    trace->strayed = !unwinder->space->loaded.count;

    Registers registers = leave_frameless_leaf(unwinder);
    size_t kept = trace->frames.count;
    walk(unwinder, &registers);
    bool stuck = !trace->whole && trace->frames.count && trace->frames.count < DEEPEST_STACK;
    if (stuck && !(registers.known >> CPU_FP & 1))
        walk_with_found_frame_pointer(unwinder, registers, kept);
    if (stuck && registers.newborn) { // clone has no unwind tables where its child starts
        trace->frames.count = 1;
        trace->whole = true;
    }
    drop_signal_trampolines(trace, kept);
    return trace;
}
