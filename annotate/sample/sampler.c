// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/sampler.h"

#include "sample/access.h"
#include "sample/program.h"
#include "sample/tracer.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <time.h>

enum {
    SPIN_NS = 50000,           // about what it costs to sleep and be woken
    FIRST_LOOKS_NS = 20000000, // in one tick
    MAPS_PATIENCE = 30 // reading the mappings takes at most one part in this many of our time
};

uint64_t sampler_now(const Sampler *sampler) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec - sampler->origin;
}

void sampler_start(Sampler *sampler, pid_t pid, bool is_child) {
    sampler->origin = sampler_now(sampler);
    sampler->child = is_child ? pid : 0;
    target_start(&sampler->target, pid, is_child);
}

static Task *take_held(Sampler *sampler, pid_t tid) {
    array_each(held, &sampler->held) {
        Task *task = *held;
        if (task->tid != tid) continue;
        *held = sampler->held.at[--sampler->held.count];
        task->held = false;
        return task;
    }
    return NULL;
}

static void capture_stopped(Sampler *sampler, Task *task, const TraceEvent *stop) {
    Snapshot snapshot = snapshot_take(task->tid, &stop->registers, &task->process->space.maps);
    Schedule schedule = read_schedule(&task->schedstat);
    tracer_release(stop);

    // It had woken, but was still queued for a CPU: that is the end of its wait.
    bool waited = stop->registers.after_sleeping && schedule.turns > task->schedule.turns;
    task->schedule = schedule;
    array_push(&sampler->pending, (PendingSample){task, snapshot, waited ? EVENT_WAIT : EVENT_CPU,
                                                  task->asked_at, schedule.run_ns});
}

static void fetch_events(Sampler *sampler) {
    for (TraceEvent event; tracer_next_event(&event);) {
        Task *task = take_held(sampler, event.tid);
        if (event.ended) {
            int status = target_reap(&sampler->target, event.tid);
            if (event.tid != sampler->child) continue;
            sampler->child_ended = true;
            sampler->child_status = status;
            continue;
        }
        if (task && event.registers.known)
            capture_stopped(sampler, task, &event);
        else
            tracer_release(&event); // killed meanwhile, or renumbered by exec
    }
}

// A thread that calls exec takes its leader's number, and both vanish with no event.
static void forget_vanished(Sampler *sampler) {
    for (size_t i = sampler->held.count; i--;) {
        pid_t tid = sampler->held.at[i]->tid;
        if (!tracer_holds(tid)) take_held(sampler, tid);
    }
}

static void refresh_space(Sampler *sampler, const Task *task) {
    uint64_t before = sampler_now(sampler);
    space_refresh(&task->process->space, task->tid);
    uint64_t after = sampler_now(sampler), took = after - before;
    // The first reading also opens every library.
    if (task->process->maps_due)
        task->process->maps_due = after + took * MAPS_PATIENCE;
    else
        task->process->maps_due = after;
}

static void note_process(Track *track, pid_t pid) {
    char *command = command_now(pid);
    if (!command) return;
    free(track->command);
    track->command = command;
    track->pid = pid;
}

static Id track_of(Task *task) {
    Account *account = &task->account;
    // Threads are named just after they start, and seldom later.
    bool due = account->samples < 4 || account->samples % 64 == 0;
    if (account->track != NONE && !due) return account->track;
    char name[THREAD_NAME_SIZE];
    ssize_t length = task_read_once(task->process->pid, task->tid, "comm", name, sizeof name);
    if (length > 0) name[length - 1] = '\0';
    if (account->track == NONE) account->track = recording_track(account->recording, name);
    Track *track = &account->recording->tracks.at[account->track];
    if (length <= 0 || track->shared) return account->track;
    if (!track->command || account->samples < 4 || strcmp(track->name, name) != 0)
        note_process(track, task->process->pid);
    memcpy(track->name, name, sizeof name);
    return account->track;
}

static void record(Sampler *sampler, const PendingSample *sample) {
    Task *task = sample->task;
    Process *process = task->process;
    bool refreshed = sample->at >= process->maps_due;
    if (refreshed) refresh_space(sampler, task);
    const Backtrace *trace = unwind(process->unwinder, &sample->snapshot);
    if (trace->strayed && !refreshed) {
        refresh_space(sampler, task);
        trace = unwind(process->unwinder, &sample->snapshot);
    }
    if (!trace->frames.count) return; // the code is gone: the process has ended or called exec
    task->settled = true;
    Id spot = recording_spot(sampler->target.recording, track_of(task), trace);
    if (sample->event == EVENT_CPU)
        account_running(&task->account, spot, sample->at, sample->run_ns);
    else
        account_blocked(&task->account, spot, sample->at);
}

void sampler_serve(Sampler *sampler) {
    fetch_events(sampler);
    for (size_t i = 0; i < sampler->pending.count; i++) {
        PendingSample sample = sampler->pending.at[i];
        record(sampler, &sample);
        snapshot_free(&sample.snapshot);
        if (sampler->held.count) fetch_events(sampler);
    }
    sampler->pending.count = 0;
}

static void note_refusal(Sampler *sampler, const Task *task) {
    // A thread that is ending has no memory, and refuses for that reason alone.
    if (process_status_number(task->tid, "VmSize") < 0) return;
    // The cause goes with the process. Of two causes, the one that has cost more samples is
    // likelier to be there at each doubling.
    sampler->refusals++;
    if (sampler->refusals & (sampler->refusals - 1)) return;
    free(sampler->refusal);
    sampler->refused = task->process->pid;
    sampler->refusal = explain_refusal(task->tid, sampler->child != 0);
}

static void stop_running(Sampler *sampler, Task *task) {
    int error;
    while ((error = tracer_request_stop(task->tid)) == EAGAIN) fetch_events(sampler);
    if (error) {
        note_refusal(sampler, task);
        task->account.until = sampler->last_tick;
        return;
    }
    task->held = true;
    task->asked_at = sampler->last_tick;
    array_push(&sampler->held, task);
    // A thread on another CPU stops within microseconds. One that is queued is served later.
    uint64_t deadline = sampler_now(sampler) + SPIN_NS;
    do fetch_events(sampler);
    while (task->held && sampler_now(sampler) < deadline);
}

// False if the thread ran while its stack was being copied.
static bool copy_blocked(Sampler *sampler, Task *task, const Registers *registers) {
    Snapshot snapshot = snapshot_take(task->tid, registers, &task->process->space.maps);
    if (read_schedule(&task->schedstat).turns != task->schedule.turns) {
        snapshot_free(&snapshot);
        return false;
    }
    array_push(&sampler->pending,
               (PendingSample){task, snapshot, EVENT_WAIT, sampler->last_tick, 0});
    return true;
}

// The first stack of a process costs a millisecond or so. Where hundreds are new, those that sleep
// take turns, so that ticks stay short and the ones that run are not missed.
static bool take_first_look(Sampler *sampler, Task *task, const Registers *registers) {
    if (sampler->first_looks_ns > FIRST_LOOKS_NS) return true;
    uint64_t before = sampler_now(sampler);
    bool copied = copy_blocked(sampler, task, registers);
    sampler_serve(sampler);
    sampler->first_looks_ns += sampler_now(sampler) - before;
    return copied;
}

// False if it should be tried again.
static bool sample_thread(Sampler *sampler, Task *task) {
    Schedule schedule = read_schedule(&task->schedstat);
    bool unmoved = schedule.turns && schedule.turns == task->schedule.turns;
    if (task->settled && unmoved) {
        if (task->state == THREAD_BLOCKED)
            account_blocked(&task->account, task->account.last_spot, sampler->last_tick);
        else
            account_queued(&task->account, sampler->last_tick);
        return true;
    }
    task->process->stirred |= !unmoved || task->state != THREAD_BLOCKED;
    if (schedule.turns) task->schedule = schedule;
    task->settled = false;

    Registers registers = {.known = 1ULL << CPU_SP | 1ULL << CPU_PC};
    task->state =
        read_thread_state(&task->syscall, &registers.value[CPU_SP], &registers.value[CPU_PC]);
    if (task->state == THREAD_BLOCKED && !task->process->maps_due)
        return take_first_look(sampler, task, &registers);
    if (task->state == THREAD_BLOCKED) return copy_blocked(sampler, task, &registers);
    if (task->state == THREAD_RUNNABLE)
        stop_running(sampler, task);
    else
        task->account.until = sampler->last_tick;
    if (task->state == THREAD_FORBIDDEN) note_refusal(sampler, task);
    return true;
}

bool sampler_tick(Sampler *sampler) {
    enum { TRIES = 3, MOST_PENDING = 64 };
    sampler_serve(sampler);
    forget_vanished(sampler);
    target_update(&sampler->target, sampler->last_tick);
    sampler->last_tick = sampler_now(sampler);

    sampler->first_looks_ns = 0;
    bool alive = false;
    array_each(process, &sampler->target.processes) {
        array_each(each, &(*process)->threads) {
            Task *task = *each;
            for (int i = 0; i < TRIES && !task->held && !sample_thread(sampler, task);) i++;
            (*process)->stirred |= task->held;
            alive |= task->state == THREAD_RUNNABLE || task->state == THREAD_BLOCKED;
            if (sampler->pending.count >= MOST_PENDING) sampler_serve(sampler);
        }
    }
    sampler_serve(sampler);
    return alive;
}

void sampler_release_all(Sampler *sampler) {
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    uint64_t deadline = sampler_now(sampler) + 2000000000;
    for (;;) {
        sampler_serve(sampler);
        forget_vanished(sampler);
        if (!sampler->held.count || sampler_now(sampler) > deadline) return;
        sigtimedwait(&child, NULL, &(struct timespec){.tv_nsec = 10000000});
    }
}

void sampler_skip_gap(Sampler *sampler) {
    sampler->last_tick = sampler_now(sampler);
    array_each(process, &sampler->target.processes) {
        array_each(each, &(*process)->threads) {
            Task *task = *each;
            if (!task->held) task->account.until = sampler->last_tick;
        }
    }
}

void sampler_finish(Sampler *sampler) {
    sampler_release_all(sampler);
    Target *target = &sampler->target;
    array_each(process, &target->processes)(*process)->stirred = true;
    target_update(target, sampler->last_tick);
    if (sampler->child_ended) sampler->survivor = target_survivor(target);
    recording_settle(target->recording, target_close(target));
    array_free(&sampler->held);
    array_free(&sampler->pending);
}
