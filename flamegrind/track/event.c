/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/event.h"

#define CALLGRINDS(word)                                                                           \
    { .name = (word), .unit = "count", .column = (word), .is_callgrinds = true }

Event events[EVENT_COUNT] = {
    [EVENT_INSTRUCTIONS] = {.name = "instructions",
                            .unit = "instructions",
                            .column = "Ir",
                            .is_recorded = true,
                            .is_callgrinds = true},
    [EVENT_WAIT] = {.name = "wait",
                    .unit = "us",
                    .column = "Wait",
                    .legend = "Blocked in system calls (us)",
                    .convert = host_microseconds,
                    .is_recorded = true},
    [EVENT_READS] = CALLGRINDS("Dr"),
    [EVENT_WRITES] = CALLGRINDS("Dw"),
    [EVENT_FETCH_MISSES] = CALLGRINDS("I1mr"),
    [EVENT_READ_MISSES] = CALLGRINDS("D1mr"),
    [EVENT_WRITE_MISSES] = CALLGRINDS("D1mw"),
    [EVENT_LAST_FETCH_MISSES] = CALLGRINDS("ILmr"),
    [EVENT_LAST_READ_MISSES] = CALLGRINDS("DLmr"),
    [EVENT_LAST_WRITE_MISSES] = CALLGRINDS("DLmw"),
    [EVENT_CONDITIONALS] = CALLGRINDS("Bc"),
    [EVENT_CONDITIONAL_MISSES] = CALLGRINDS("Bcm"),
    [EVENT_COMPUTED] = CALLGRINDS("Bi"),
    [EVENT_COMPUTED_MISSES] = CALLGRINDS("Bim"),
    [EVENT_CYCLES] = {"cycles", "cycles", "Cycles", "Estimated cycles"},
    [EVENT_MEMORY_CYCLES] = {"memory-cycles", "cycles", "MemoryCycles",
                             "Estimated cycles waiting for memory"},
    [EVENT_FETCH_CYCLES] = {"fetch-cycles", "cycles", "FetchCycles",
                            "Estimated cycles waiting for code"},
    [EVENT_BRANCH_CYCLES] = {"branch-cycles", "cycles", "BranchCycles",
                             "Estimated cycles lost to mispredictions"},
    [EVENT_DIVISION_CYCLES] = {"division-cycles", "cycles", "DivisionCycles",
                               "Estimated cycles in divisions"},
    [EVENT_ROOT_CYCLES] = {"root-cycles", "cycles", "RootCycles",
                           "Estimated cycles in square roots"},
    [EVENT_ATOMIC_CYCLES] = {"atomic-cycles", "cycles", "AtomicCycles",
                             "Estimated cycles in atomic instructions"},
    [EVENT_SYSTEM_CYCLES] = {"syscall-cycles", "cycles", "SyscallCycles",
                             "Estimated cycles entering the kernel"},
    [EVENT_BULK_CYCLES] = {"rep-cycles", "cycles", "RepCycles",
                           "Estimated cycles in rep copies and fills"},
    [EVENT_SYSTEM_CALLS] = CALLGRINDS("sysCount"),
    [EVENT_SYSTEM_TIME] = CALLGRINDS("sysTime"),
    [EVENT_SYSTEM_CPU_TIME] = CALLGRINDS("sysCpuTime"),
    [EVENT_ALLOCATIONS] = {"allocations", "allocations", "Allocations", "Blocks allocated"},
    [EVENT_ALLOCATED] = {"allocated", "bytes", "Allocated", "Bytes asked for"},
    [EVENT_PEAK] = {"peak", "bytes", "Peak", "Bytes live at the heap's highest point"},
};

unsigned event_number(EventId event) {
    unsigned number = 0;
    for (EventId earlier = 0; earlier < event; earlier++) number += events[earlier].is_recorded;
    return number;
}
