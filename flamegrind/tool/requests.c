/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tool/requests.h"

#include "core/text.h"
#include "engine/faults.h"
#include "include/valgrind/flamegrind.h"
#include "tool/counting.h"
#include "tool/dump.h"
#include "tool/threads.h"
#include "track/timeline.h"

enum {
    CALLGRIND_DUMP = VG_USERREQ_TOOL_BASE('C', 'T'),
    CALLGRIND_ZERO,
    CALLGRIND_TOGGLE,
    CALLGRIND_DUMP_AT,
    CALLGRIND_START,
    CALLGRIND_STOP,
};

static const char *name_in(const UWord *words) {
    const char *name = words[2] ? program_bytes(words[1], words[2] - 1) : program_text(words[1]);
    return name ? name : "(unreadable name)";
}

static void dump_on_request(Thread *thread, const char *label) {
    char *reason = format_text("Client Request%s%s", label ? ": " : "", label ? label : "");
    dump_stretch(thread, reason);
    VG_(free)(reason);
}

static bool handle_own_request(Thread *thread, const UWord *words, UWord *answer) {
    switch (words[0]) {
    case FLAMEGRIND_REQUEST_BEGIN:
        counting_start_clock();
        region_begin(thread, region_named(name_in(words)));
        return true;
    case FLAMEGRIND_REQUEST_END:
        region_end(thread, region_named(name_in(words)));
        return true;
    case FLAMEGRIND_REQUEST_ELAPSED:
        *answer = region_elapsed(name_in(words));
        return true;
    case FLAMEGRIND_REQUEST_MARK:
        timeline_add_mark(thread, name_in(words));
        return true;
    case FLAMEGRIND_REQUEST_START:
        counting_turn(true);
        return true;
    case FLAMEGRIND_REQUEST_STOP:
        counting_turn(false);
        return true;
    case FLAMEGRIND_REQUEST_ZERO:
        dump_zero(thread);
        return true;
    case FLAMEGRIND_REQUEST_DUMP:
        dump_on_request(thread, words[1] ? name_in(words) : NULL);
        return true;
    default:
        return false;
    }
}

/* Callgrind charges a block when the next one starts, so the block that makes a request falls after
 * it. Doing the same gives the same dumps. */
static bool handle_callgrind_request(Thread *thread, const UWord *words) {
    if (words[0] < CALLGRIND_DUMP || words[0] > CALLGRIND_STOP) return false;
    const Block *block = is_counting ? fault_marks.block : NULL;
    if (block && !block_is_in(block, thread->registers.context->function)) block = NULL;
    if (block) block_recount(thread, block, -1);
    switch (words[0]) {
    case CALLGRIND_DUMP:
        dump_on_request(thread, NULL);
        break;
    case CALLGRIND_DUMP_AT:
        dump_on_request(thread, program_text(words[1]));
        break;
    case CALLGRIND_ZERO:
        dump_zero(thread);
        break;
    case CALLGRIND_TOGGLE:
        regions_toggle_collection(thread);
        break;
    default:
        counting_turn(words[0] == CALLGRIND_START);
    }
    if (block && is_counting) block_recount(thread, block, 1);
    return true;
}

Bool handle_request(ThreadId tid, UWord *words, UWord *answer) {
    *answer = 0;
    if (words[0] == VG_USERREQ__GDB_MONITOR_COMMAND)
        return (Bool)(*answer = handle_monitor_command((const char *)words[1]));
    return handle_own_request(thread_of(tid), words, answer) ||
           handle_callgrind_request(thread_of(tid), words);
}
