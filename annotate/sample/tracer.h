// SPDX-License-Identifier: GPL-2.0-or-later
// Stops a thread for a moment with ptrace.
//
// A thread is traced only from the request to its release, some microseconds. Between samples the
// target has no tracer, so its signals, job control and exec need no help from us. A stop is
// observed without being consumed, so a signal that caused one survives our death.
//
// The caller keeps SIGCHLD blocked; it arrives when there is an event to fetch.
#ifndef SAMPLE_TRACER_H
#define SAMPLE_TRACER_H

#include "sample/cpu.h"

typedef struct {
    pid_t tid;
    bool ended;          // and must be reaped; otherwise it is stopped, and must be released
    Registers registers; // if stopped; none is known if it was killed meanwhile
    int signal;          // on its way to the thread
} TraceEvent;

// Asks a thread to stop, and returns 0 or an errno. EAGAIN means: fetch events, then try again.
int tracer_request_stop(pid_t tid);

// Fetches, without waiting, a stop or the end of a traced thread or of a child process.
bool tracer_next_event(TraceEvent *event);

// Whether an event is still to come from a thread that was asked to stop.
bool tracer_holds(pid_t tid);

void tracer_release(const TraceEvent *stop);

#endif
