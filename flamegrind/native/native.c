/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "native/native.h"

#include "config.h"
#include "core/scheduler.h"
#include "engine/engines.h"
#include "native/draft.h"
#include "native/floating.h"
#include "native/returns.h"
#include "native/run.h"
#include "native/targets.h"
#include "native/translate.h"
#include "native/trap.h"
#include "tool/schedule.h"
#include "tool/signals.h"
#include "tool/syscalls.h"

/* The core's time slice counts blocks, and ours only some of them. */
enum { SLICE_PER_BLOCK = 2 };
/* It stands for a translation that the core asks for, but will not need. */
enum { NO_TRANSLATION = 1 };
enum { SCHEDULER_IS_UNCHOSEN = FAIR_SCHEDULER_IF_POSSIBLE + 1 };

typedef struct HostThread {
    Int kernel_id;
    Address fs, gs; /* the bases that the kernel has for it */
    bool enters_handler;
} HostThread;

static enum { OFF, WAITING, ON } state;
static size_t wanted_cache_size;
static bool core_reports_discards;
static HostThread *host_threads;

void __real_vgPlain_disp_run_translations(UWord answer[2], Guest *guest, Addr translation);
void __wrap_vgPlain_disp_run_translations(UWord answer[2], Guest *guest, Addr translation);
void __real_vgPlain_discard_translations(Addr start, ULong size, const HChar *who);
void __wrap_vgPlain_discard_translations(Addr start, ULong size, const HChar *who);
Bool __real_vgPlain_search_transtab(Addr *found, void *sector, void *entry, Addr ip, Bool keeps);
Bool __wrap_vgPlain_search_transtab(Addr *found, void *sector, void *entry, Addr ip, Bool keeps);

void __wrap_vgPlain_discard_translations(Addr start, ULong size, const HChar *who) {
    core_reports_discards = true;
    if (state == ON && size > ~(ULong)0 / 2)
        fragments_forget();
    else if (state == ON)
        fragments_discard(start, size);
    __real_vgPlain_discard_translations(start, size, who);
}

/* The core discards nothing when code becomes writable, and so needs checking. */
static void protection_changed(Addr start, SizeT size, Bool reads, Bool writes, Bool runs) {
    (void)reads, (void)writes;
    if (state == ON && runs) fragments_discard(start, size);
}

/* The scheduler wants a translation wherever a thread goes on. Only it asks in this way. */
Bool __wrap_vgPlain_search_transtab(Addr *found, void *sector, void *entry, Addr ip, Bool keeps) {
    if (state != ON || !found || !keeps)
        return __real_vgPlain_search_transtab(found, sector, entry, ip, keeps);
    *found = NO_TRANSLATION;
    return True;
}

/* The core emulates the segment bases, and uses neither itself. */
static void set_base(Address *known, Address wanted, UWord which) {
    if (*known != wanted) VG_(do_syscall)(__NR_arch_prctl, which, wanted, 0, 0, 0, 0, 0, 0);
    *known = wanted;
}

static void prepare_host_thread(Guest *guest, HostThread *host, Int kernel_id) {
    if (host->kernel_id != kernel_id) {
        *host = (HostThread){kernel_id, ~(Address)0, ~(Address)0, host->enters_handler};
        trap_prepare_thread();
    }
    set_base(&host->fs, guest->guest_FS_CONST, VKI_ARCH_SET_FS);
    set_base(&host->gs, guest->guest_GS_CONST, VKI_ARCH_SET_GS);
    trap_arm();
}

/* The kernel starts a handler with fresh floating-point state, and the direction flag clear. */
static void begin_handler(Guest *guest, HostThread *host) {
    if (!host->enters_handler) return;
    host->enters_handler = false;
    floating_reset(guest);
    guest->guest_DFLAG = 1;
}

/* The interrupted state is not saved yet, so the reset must wait. */
static void notice_signal(ThreadId tid) {
    if (state == ON) host_threads[tid].enters_handler = true;
}

static void notice_syscall(UInt number, const UWord *arguments) {
    if (state == ON && number == __NR_rt_sigaction && arguments[1])
        trap_notice_sigaction((Int)arguments[0]);
}

/* VEX's translations hold one instruction, and are never chained. Each entry takes one from the
 * event counter, so a second cannot start. */
static UWord run_one_in_vex(Guest *guest, Addr translation) {
    if (translation == NO_TRANSLATION &&
        !__real_vgPlain_search_transtab(&translation, NULL, NULL, guest->guest_RIP, False))
        return TRC_NEEDS_TRANSLATION;
    UWord answer[2];
    guest->host_EvC_COUNTER = 1;
    __real_vgPlain_disp_run_translations(answer, guest, translation);
    machine.slice--;
    bool only_stopped = answer[0] == TRC_NEEDS_TRANSLATION || answer[0] == TRC_SLICE_IS_OVER ||
                        answer[0] == TRC_CHAIN_SLOW || answer[0] == TRC_CHAIN_FAST;
    return only_stopped ? VEX_TRC_JMP_BORING : answer[0];
}

static UWord run_slice(Guest *guest, Addr translation) {
    /* A wrapper calls the function that it wraps through a translation of the scheduler's, which
     * then expects to hear of that one alone. */
    static UWord reason;
    if (reason == VEX_TRC_JMP_NOREDIR && translation != NO_TRANSLATION) {
        reason = VEX_TRC_JMP_BORING;
        return run_one_in_vex(guest, translation);
    }
    for (reason = VEX_TRC_JMP_BORING; reason == VEX_TRC_JMP_BORING && machine.slice >= 0;
         translation = NO_TRANSLATION) {
        bool is_stepping = VG_(gdbserver_init_done)() && valgrind_single_stepping();
        const Fragment *fragment = is_stepping ? NULL : fragment_for(guest->guest_RIP, NULL);
        if (fragment && !fragment->is_for_vex)
            reason = run_natively(guest, fragment);
        else
            reason = run_one_in_vex(guest, translation);
    }
    return reason;
}

static void give_up(const char *reason) {
    state = OFF;
    VG_(umsg)("Flamegrind uses its slower VEX engine, since %s.\n", reason);
}

static const char *find_obstacle(void) {
    if (CORE_IS_ONLY_LTO || !core_reports_discards)
        return "Valgrind's core was built with link-time optimisation";
    if (VG_(clo_vgdb) == VGDB_FULL) return "--vgdb=full needs it";
    if (machine_lacks()) return machine_lacks();
    if (!trap_prepare_thread()) return "it cannot have a stack for signals";
    if (!cache_map(wanted_cache_size)) return "there is no memory for code below 2 GiB";
    return NULL;
}

static void take_over(void) {
    const char *obstacle = find_obstacle();
    if (obstacle) {
        give_up(obstacle);
        return;
    }
    machine_make_gates();
    targets_start();
    returns_start();
    host_threads = host_allocate(VG_N_THREADS * sizeof *host_threads);
    draft_limit = (unsigned)VG_(clo_vex_control).guest_max_insns;
    vex_control.guest_max_insns = 1;
    __real_vgPlain_discard_translations(VG_(get_IP)(VG_(get_running_tid)()), 1, "flamegrind");
    running_engine = ENGINE_NATIVE;
    state = ON;
}

void __wrap_vgPlain_disp_run_translations(UWord answer[2], Guest *guest, Addr translation) {
    if (state == WAITING) {
        take_over();
        if (state == ON) translation = NO_TRANSLATION;
    }
    if (state == OFF) {
        __real_vgPlain_disp_run_translations(answer, guest, translation);
        return;
    }
    ThreadId tid = VG_(get_running_tid)();
    prepare_host_thread(guest, &host_threads[tid], seats[tid].kernel_id);
    begin_handler(guest, &host_threads[tid]);
    /* A fault does not come back here, and must use up some of the slice too. */
    machine.slice = (int64_t)guest->host_EvC_COUNTER-- * SLICE_PER_BLOCK - 1;
    int64_t slice = machine.slice;
    answer[0] = run_slice(guest, translation);
    lay_out_if_due((uint64_t)(slice - machine.slice));
    guest->host_EvC_COUNTER = machine.slice < 0 ? 0 : (UInt)(machine.slice / SLICE_PER_BLOCK);
}

void native_notice_translation(void) {
    static unsigned translations;
    if (state == WAITING && ++translations > 1) give_up("Valgrind's core does not let it in");
}

void native_register(void) {
    VG_(clo_fair_sched) = SCHEDULER_IS_UNCHOSEN;
}

/* Under the core's default lock, a thread that spins can keep the others out for seconds. */
void native_start(bool is_wanted, size_t cache_size) {
    wanted_cache_size = cache_size;
    if (VG_(clo_fair_sched) == SCHEDULER_IS_UNCHOSEN)
        VG_(clo_fair_sched) = is_wanted ? FAIR_SCHEDULER_IF_POSSIBLE : FAIR_SCHEDULER_OFF;
    if (!is_wanted) return;
    state = WAITING;
    signal_observer = notice_signal;
    syscall_observer = notice_syscall;
    VG_(track_change_mem_mprotect)(protection_changed);
}
