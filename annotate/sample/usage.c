// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/usage.h"

#include <sys/param.h>
#include <sys/resource.h>
#include <sys/time.h>

static bool read_whole(const Usage *usage, ProcessUsage *process, pid_t pid) {
    if (!read_process_cpu(pid, &process->self_ns)) return false;
    uint64_t children_ns = usage->with_children ? read_children_cpu_ns(pid) : 0;
    process->children_ns = MAX(process->children_ns, children_ns);
    return true;
}

void usage_exclude_past(Usage *usage, ProcessUsage *process, pid_t pid) {
    read_whole(usage, process, pid);
    usage->clocks_ns -= (int64_t)process->self_ns;
    usage->held_ns -= (int64_t)(process->self_ns + process->children_ns);
}

void usage_read(const Usage *usage, ProcessUsage *process, pid_t pid) {
    if (process->reaped_by_outsider)
        read_whole(usage, process, pid);
    else
        read_process_cpu(pid, &process->self_ns);
}

void usage_add(Usage *usage, ProcessUsage *process, pid_t pid) {
    if (read_whole(usage, process, pid) || process->reaped_by_outsider)
        usage->held_ns += (int64_t)(process->self_ns + process->children_ns);
    usage->clocks_ns += (int64_t)process->self_ns;
}

uint64_t usage_reaped_ns(void) {
    struct rusage used = {0};
    getrusage(RUSAGE_CHILDREN, &used);
    struct timeval sum;
    timeradd(&used.ru_utime, &used.ru_stime, &sum);
    return ((uint64_t)sum.tv_sec * 1000000 + (uint64_t)sum.tv_usec) * 1000;
}

uint64_t usage_total_ns(const Usage *usage) {
    int64_t larger = MAX(usage->held_ns, usage->clocks_ns);
    return larger > 0 ? (uint64_t)larger : 0;
}
