/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A server may drop its privileges, change its root or lower its limit on file size for good, and
 * could then no longer write its profile. Just before such a call, the tool forks a scribe: a
 * process that keeps the old rights, and stores profiles for this process and its descendants. It
 * writes only beside the run's first profile, and ends when the last of them does.
 *
 * They share one socket to it. For each order, one sends it the end of a fresh connection, and over
 * that the Order and the contents; the answer is what store() returned. */
#ifndef FLAMEGRIND_SCRIBE_H
#define FLAMEGRIND_SCRIBE_H

#include "tool/store.h"

/* Told of every system call before it is made. */
void scribe_notice_syscall(UInt number, const UWord *arguments);

/* As store(). It fails where there is no scribe. */
long scribe_store(const Order *order, Fill *fill, void *data);

#endif
