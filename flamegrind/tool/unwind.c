/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds calls that were made while nobody was looking, with the core's unwinder. */
#include "tool/threads.h"

#include "cpu/calls.h"
#include "track/locate.h"

enum { FIRST_DEPTH = 256, DEEPEST = 1 << 20 };

/* The unwinder guesses where it has no table, so a frame counts only if memory bears it out. */
static bool is_real(Address callee_ip, Address sp, Address return_address) {
    return VG_(has_CF_info)(callee_ip) && cpu_call_is_credible(sp, return_address) &&
           VG_(am_is_valid_for_client)(return_address - 1, 1, VKI_PROT_EXEC);
}

size_t thread_unwind(ThreadId tid, Address ip, const Caller **callers) {
    static LIST(Caller) found;
    for (UInt depth = FIRST_DEPTH;; depth *= 16) {
        Addr *ips = host_allocate(2 * sizeof *ips * depth), *sps = ips + depth;
        UInt count = VG_(get_StackTrace)(tid, ips, depth, sps, NULL, (Word)(ip - VG_(get_IP)(tid)));
        found.count = 0;
        for (UInt i = 1; i < count; i++) {
            Address sp = cpu_entry_sp(sps[i]);
            if (!is_real(ips[i - 1], sp, ips[i] + 1)) break;
            Function *function = function_at(ips[i], NULL, APPROACH_FALL);
            bool goes_on = function_goes_on(function, ips[i] + 1);
            *LIST_ADD(found) = (Caller){function, (int64_t)(ips[i] - function_start(function)), sp,
                                        (ips[i] + 1) | (goes_on ? 0 : FRAME_WATCHED)};
        }
        host_release(ips, 2 * sizeof *ips * depth);
        if (found.count + 1 < depth || depth >= DEEPEST) break;
    }
    *callers = found.items;
    return found.count;
}
