/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Valgrind's tool interface, and the few functions of its core that it exports but does not declare
 * there. Those are the same from 3.19 to 3.27. */
#ifndef FLAMEGRIND_CORE_H
#define FLAMEGRIND_CORE_H

#include "base/host.h"

#include <pub_tool_basics.h>

#include <pub_tool_aspacemgr.h>
#include <pub_tool_clientstate.h>
#include <pub_tool_clreq.h>
#include <pub_tool_debuginfo.h>
#include <pub_tool_gdbserver.h>
#include <pub_tool_guest.h>
#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_machine.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_options.h>
#include <pub_tool_seqmatch.h>
#include <pub_tool_stacktrace.h>
#include <pub_tool_threadstate.h>
#include <pub_tool_tooliface.h>
#include <pub_tool_vkiscnums.h>

SysRes VG_(do_syscall)(UWord number, RegWord, RegWord, RegWord, RegWord, RegWord, RegWord, RegWord,
                       RegWord);
SysRes VG_(am_mmap_anon_float_valgrind)(SizeT length);
SysRes VG_(am_mmap_file_float_valgrind)(SizeT length, UInt protection, Int fd, Off64T offset);
void VG_(demangle)(Bool cxx, Bool z_encoded, const HChar *symbol, const HChar **result);
void VG_(discard_translations)(Addr start, ULong size, const HChar *who);
Bool VG_(is_exiting)(ThreadId tid);
Bool VG_(should_we_trace_this_child)(const HChar *path, const HChar **arguments);
const HChar *VG_(strerror)(UWord error);
extern Int VG_(clo_sanity_level);

/* The program's string at `address`, cut at a generous length; or NULL if it cannot be read. It is
 * valid until the next call. */
const char *program_text(Address address);

/* The same for a string that has a length instead of an end. */
const char *program_bytes(Address address, size_t length);

/* With backslashes and control characters as \xHH. It is valid until the next call. */
const char *printable(const char *text);

/* A new string, which VG_(free) releases. */
char *format_text(const char *format, ...) PRINTF_CHECK(1, 2);

uint64_t wall_microseconds(void);
uint64_t cpu_microseconds(void);
/* Starts the calibration of host_ticks. */
void host_start(void);

#endif
