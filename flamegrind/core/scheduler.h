/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What an engine that takes the dispatcher's place must know of Valgrind's core, beyond the tool
 * interface. It is the same from 3.18 to 3.27. */
#ifndef FLAMEGRIND_SCHEDULER_H
#define FLAMEGRIND_SCHEDULER_H

#include "core/internals.h"

#include <libvex_trc_values.h>

/* What the dispatcher may answer, besides VEX's codes. */
enum {
    TRC_NEEDS_TRANSLATION = 37,
    TRC_SLICE_IS_OVER = 41,
    TRC_CHAIN_SLOW = 49,
    TRC_CHAIN_FAST = 51,
};

enum { FAIR_SCHEDULER_OFF = 0, FAIR_SCHEDULER_IF_POSSIBLE = 2 };
extern UInt VG_(clo_fair_sched);
enum { SMC_CHECK_NONE = 0, SMC_CHECK_ALL = 2 };
extern UInt VG_(clo_smc_check);
enum { VGDB_FULL = 2 };
extern UInt VG_(clo_vgdb);

/* The copy of VG_(clo_vex_control) that VEX goes by once it has started. */
extern VexControl vex_control;

Bool VG_(am_is_free_or_resvn)(Addr start, SizeT length);
SysRes VG_(am_mmap_anon_fixed_client)(Addr start, SizeT length, UInt protection);
void VG_(am_set_segment_hasT)(Addr address);
Addr VG_(redir_do_lookup)(Addr address, Bool *is_wrapped);

Bool VG_(gdbserver_init_done)(void);
Bool VG_(has_gdbserver_breakpoint)(Addr address);
Bool valgrind_single_stepping(void);

#endif
