// SPDX-License-Identifier: GPL-2.0-or-later
// One session of --sample or --attach: its options, its clock, its signals and its file.
#include "sample/sample.h"

#include "sample/access.h"
#include "sample/destination.h"
#include "sample/program.h"
#include "sample/sampler.h"
#include "sample/writer.h"
#include "util/number.h"
#include "util/text.h"

#include <limits.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { USUAL_FREQUENCY = 250, HIGHEST_FREQUENCY = 10000, SECOND = 1000000000 };

typedef struct {
    Sampler sampler;
    Recording recording;
    sigset_t signals, old_mask;
    struct sigaction old_child_action;
    pid_t pid;
    uint64_t end;        // of --duration
    const char *trigger; // why sampling ended; NULL until it has
    unsigned short random[3];
} Session;

static bool is_switch(const char *word, const char *name, bool *value) {
    if (!starts_with(word, name) || word[strlen(name)] != '=') return false;
    const char *answer = word + strlen(name) + 1;
    *value = strcmp(answer, "yes") == 0;
    if (!*value && strcmp(answer, "no") != 0) fail("%s takes yes or no", name);
    return true;
}

static void configure(Session *session, const Options *options) {
    double frequency = options->frequency < 0 ? USUAL_FREQUENCY : options->frequency;
    if (frequency < 1 || frequency > HIGHEST_FREQUENCY)
        fail("--frequency takes from 1 to %d samples a second", HIGHEST_FREQUENCY);
    if (options->duration == 0) fail("--duration takes a number of seconds above 0");
    bool timed = options->duration > 0 && options->duration < SECOND;
    session->end = timed ? (uint64_t)(options->duration * SECOND) : UINT64_MAX;

    Target *target = &session->sampler.target;
    *target = (Target){&session->recording, (uint64_t)(SECOND / frequency),
                       .with_children = options->sample};
    session->recording =
        (Recording){.code = code_table_new(&options->report.debug_directories), .timeline = true};
    session->recording.resolution_us = target->period_ns / 1000;
    array_each(word, &options->tool_options) {
        if (is_switch(*word, "--timeline", &session->recording.timeline)) continue;
        if (is_switch(*word, "--trace-children", &target->with_children)) continue;
        if (!starts_with(*word, "--flamegrind-out-file="))
            fail("%s does not apply to sampling; leave it out, or count instead", *word);
    }
}

// They are taken between ticks, so that none finds a thread held.
static void block_signals(Session *session) {
    static const int signals[] = {SIGCHLD, SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGUSR1,
                                  SIGUSR2, SIGALRM, SIGTSTP, SIGTTIN, SIGTTOU};
    sigemptyset(&session->signals);
    for (size_t i = 0; i < COUNT_OF(signals); i++) sigaddset(&session->signals, signals[i]);
    sigprocmask(SIG_BLOCK, &session->signals, &session->old_mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &session->old_child_action);
}

// A short time slice lets us run when we wake, on a busy machine. Kernels before 6.12 ignore it.
static void ask_for_prompt_wakeups(void) {
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } attributes = {0};
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0) return;
    attributes.runtime = 100000;
    if (attributes.policy == 0) syscall(SYS_sched_setattr, 0, &attributes, 0);
}

static void suspend(Session *session, int signal) {
    sampler_release_all(&session->sampler);
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, signal);
    raise(signal);
    sigprocmask(SIG_UNBLOCK, &one, NULL);
    sigprocmask(SIG_BLOCK, &one, NULL);
    sampler_skip_gap(&session->sampler);
}

// What the keyboard sends reaches the program by itself.
static bool has_reached(const siginfo_t *info, pid_t program) {
    if (info->si_code != SI_KERNEL) return info->si_pid == program;
    return info->si_signo == SIGINT || info->si_signo == SIGQUIT;
}

static void await_signal(Session *session, uint64_t ns) {
    siginfo_t info;
    struct timespec patience = {(time_t)(ns / SECOND), (long)(ns % SECOND)};
    int signal = sigtimedwait(&session->signals, &info, &patience);
    if (signal < 0) return;
    if (signal == SIGCHLD)
        sampler_serve(&session->sampler);
    else if (signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU)
        suspend(session, signal);
    else if (!session->sampler.child)
        session->trigger = "Interrupted";
    else if (!session->sampler.child_ended && !has_reached(&info, session->pid))
        kill(session->pid, signal);
}

// From half the period to one and a half, so that samples never fall in step with the program.
static uint64_t jittered_period(Session *session) {
    return (uint64_t)((double)session->sampler.target.period_ns * (0.5 + erand48(session->random)));
}

static void sample_until_done(Session *session) {
    Sampler *sampler = &session->sampler;
    uint64_t period = sampler->target.period_ns;
    for (uint64_t due = jittered_period(session) / 2; !session->trigger;) {
        uint64_t now = sampler_now(sampler), next = due < session->end ? due : session->end;
        await_signal(session, next > now ? next - now : 0);
        now = sampler_now(sampler);
        if (now > due + SECOND) sampler_skip_gap(sampler); // we were stopped
        if (now >= session->end) session->trigger = "Duration";
        if (now >= due && !session->trigger) {
            bool alive = sampler_tick(sampler);
            if (!alive && !sampler->child && process_has_ended(session->pid))
                session->trigger = "Program termination";
            due = (now > due + period ? now : due) + jittered_period(session);
        }
        if (sampler->child_ended) session->trigger = "Program termination";
    }
}

static pid_t process_to_attach(const Options *options) {
    if (options->attach < 1 || options->attach > INT_MAX || options->attach != (int)options->attach)
        fail("--attach takes a process id; `pgrep NAME` finds one");
    require_attachable((pid_t)options->attach);
    return (pid_t)options->attach;
}

static void check_result(const Session *session) {
    const uint64_t *samples = session->recording.samples;
    uint64_t refusals = session->sampler.refusals;
    if (!refusals && !samples[EVENT_CPU] && !samples[EVENT_WAIT])
        warning("it was over before the first sample; to profile so short a run, count it with "
                "`flamegrind PROGRAM`");
    if (refusals * 20 <= samples[EVENT_CPU]) return;
    char *cause = explain_refusal(session->sampler.refused);
    if (!samples[EVENT_CPU] && !samples[EVENT_WAIT])
        fail("cannot sample process %d: %s", session->sampler.refused, cause);
    warning("%s samples are missing, the last of process %d: %s", grouped(refusals).text,
            session->sampler.refused, cause);
    free(cause);
}

static char *join_words(const Strings *words) {
    char *text = copy_string(words->at[0]);
    for (size_t i = 1; i < words->count; i++) {
        char *longer = format_string("%s %s", text, words->at[i]);
        free(text);
        text = longer;
    }
    return text;
}

int sample_run(const Options *options, Strings *profiles) {
    Session session = {.random = {(unsigned short)getpid(), 0x5a5a, 0x1234}};
    configure(&session, options);
    if (!options->sample) session.pid = process_to_attach(options);
    destination_check(options->out_file, options->sample ? getpid() : session.pid);

    block_signals(&session);
    if (options->sample)
        session.pid =
            start_program(options->operands.at, &session.old_mask, &session.old_child_action);
    char *command = options->sample ? join_words(&options->operands) : process_command(session.pid);
    if (!options->sample && !options->quiet)
        warning("sampling process %d, %.60s; Ctrl-C stops", session.pid, command);

    Sampler *sampler = &session.sampler;
    ask_for_prompt_wakeups();
    sampler_start(sampler, session.pid, options->sample);
    sample_until_done(&session);
    RunFacts run = {session.pid, command, session.trigger, sampler_now(sampler) / 1000,
                    (SECOND + sampler->target.period_ns / 2) / sampler->target.period_ns};
    sampler_finish(sampler);
    while (sampler->child && !sampler->child_ended) await_signal(&session, SECOND);

    check_result(&session);
    array_push(profiles, destination_write(options->out_file, &session.recording, &run));
    sigprocmask(SIG_SETMASK, &session.old_mask, NULL);
    recording_free(&session.recording);
    free(command);
    return sampler->child_status;
}
