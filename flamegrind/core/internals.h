/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The functions and variables that Valgrind's core exports but does not declare for tools. They are
 * the same from 3.18 to 3.27. */
#ifndef FLAMEGRIND_INTERNALS_H
#define FLAMEGRIND_INTERNALS_H

#include "core/valgrind.h"

SysRes VG_(do_syscall)(UWord number, RegWord, RegWord, RegWord, RegWord, RegWord, RegWord, RegWord,
                       RegWord);
SysRes VG_(am_mmap_anon_float_valgrind)(SizeT length);
SysRes VG_(am_mmap_file_float_valgrind)(SizeT length, UInt protection, Int fd, Off64T offset);
void VG_(demangle)(Bool cxx, Bool z_encoded, const HChar *symbol, const HChar **result);
ULong VG_(di_notify_mmap)(Addr start, Bool may_be_valgrinds, Int fd);
void VG_(discard_translations)(Addr start, ULong size, const HChar *who);
Bool VG_(is_exiting)(ThreadId tid);
ThreadId VG_(lwpid_to_vgtid)(Int kernel_thread);
Bool VG_(should_we_trace_this_child)(const HChar *path, const HChar **arguments);
const HChar *VG_(strerror)(UWord error);
extern const HChar *VG_(name_of_launcher);
extern Bool VG_(clo_trace_children);
extern Int VG_(clo_sanity_level);
extern UInt VG_(clo_sim_hints);

/* Only its first member matters here. At -1, messages are dropped. */
extern struct { Int fd; } VG_(log_output_sink);

/* The program's own idea of a signal's action. */
SysRes VG_(do_sys_sigaction)(Int signal, const vki_sigaction_toK_t *wanted,
                             vki_sigaction_fromK_t *present);

/* From here on, descriptors are the core's. */
extern Int VG_(fd_hard_limit);

/* The core's server for vgdb. */
Bool remote_connected(void);
void remote_close(void);

#endif
