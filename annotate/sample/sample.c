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
#include <sys/wait.h>
#include <unistd.h>

enum { USUAL_FREQUENCY = 250, HIGHEST_FREQUENCY = 10000, SECOND = 1000000000 };

typedef struct {
    Sampler sampler;
    Recording recording;
    Job job;                    // of --sample
    sigset_t signals, old_mask; // of --attach
    pid_t pid;
    char *command;
    uint64_t end;        // of --duration
    const char *trigger; // why sampling ended; NULL until it has
    unsigned short random[3];
} Session;

static bool take_switch(const char *word, bool *value, Error *error) {
    const char *answer = strchr(word, '=') + 1;
    *value = strcmp(answer, "yes") == 0;
    return *value || strcmp(answer, "no") == 0 ||
           refuse(error, "%.*s takes yes or no", (int)strcspn(word, "="), word);
}

static bool take_tool_option(Session *session, const char *word, Error *error) {
    if (starts_with(word, "--timeline="))
        return take_switch(word, &session->recording.timeline, error);
    if (starts_with(word, "--trace-children="))
        return take_switch(word, &session->sampler.target.with_children, error);
    return starts_with(word, "--flamegrind-out-file=") ||
           refuse(error, "%s does not apply to sampling; leave it out, or count instead", word);
}

static bool configure(Session *session, const Options *options, Error *error) {
    double frequency = options->frequency < 0 ? USUAL_FREQUENCY : options->frequency;
    if (frequency < 1 || frequency > HIGHEST_FREQUENCY)
        return refuse(error, "--frequency takes from 1 to %d samples a second", HIGHEST_FREQUENCY);
    if (options->duration == 0)
        return refuse(error, "--duration takes a number of seconds above 0");
    bool timed = options->duration > 0 && options->duration < SECOND;
    session->end = timed ? (uint64_t)(options->duration * SECOND) : UINT64_MAX;

    Target *target = &session->sampler.target;
    *target = (Target){&session->recording, (uint64_t)(SECOND / frequency),
                       .with_children = options->sample};
    session->recording =
        (Recording){.code = code_table_new(&options->report.debug_directories), .timeline = true};
    session->recording.resolution_us = target->period_ns / 1000;
    array_each(word, &options->tool_options) {
        if (!take_tool_option(session, *word, error)) return false;
    }
    return true;
}

// They are taken between ticks, so that none finds a thread held.
static void block_signals(Session *session) {
    static const int signals[] = {SIGCHLD, SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGUSR1,
                                  SIGUSR2, SIGALRM, SIGTSTP, SIGTTIN, SIGTTOU};
    sigemptyset(&session->signals);
    for (size_t i = 0; i < COUNT_OF(signals); i++) sigaddset(&session->signals, signals[i]);
    sigprocmask(SIG_BLOCK, &session->signals, &session->old_mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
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

static void await_launched(Session *session, const struct timespec *patience) {
    Sampler *sampler = &session->sampler;
    if (job_await_signal(&session->job, patience)) sampler_serve(sampler);
    if (sampler->child_ended) session->job.program = 0;
    // Its SIGCHLD may have been taken for that of a thread's stop, so look every time.
    if (!job_stop_signal(&session->job)) return;
    sampler_release_all(sampler);
    job_follow_stop(&session->job);
    sampler_skip_gap(sampler);
}

static void await_attached(Session *session, const struct timespec *patience) {
    int signal = sigtimedwait(&session->signals, NULL, patience);
    if (signal == SIGCHLD) {
        sampler_serve(&session->sampler);
    } else if (signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU) {
        sampler_release_all(&session->sampler);
        stop_self(signal);
        sampler_skip_gap(&session->sampler);
    } else if (signal > 0) {
        session->trigger = "Interrupted";
    }
}

static void await_signal(Session *session, uint64_t ns) {
    struct timespec patience = {(time_t)(ns / SECOND), (long)(ns % SECOND)};
    (session->sampler.child ? await_launched : await_attached)(session, &patience);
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

static bool check_result(const Session *session, Error *error) {
    const Sampler *sampler = &session->sampler;
    const uint64_t *samples = session->recording.samples;
    bool none = !samples[EVENT_CPU] && !samples[EVENT_WAIT];
    if (none && sampler->refusals)
        return refuse(error, "cannot sample process %d: %s", sampler->refused, sampler->refusal);
    if (none)
        warning("it was over before the first sample; to profile so short a run, count it with "
                "`flamegrind PROGRAM`");
    if (sampler->refusals * 20 > samples[EVENT_CPU])
        warning("%s samples are missing, some of process %d: %s", grouped(sampler->refusals).text,
                sampler->refused, sampler->refusal);
    if (sampler->survivor)
        warning(
            "process %d lives on, and the profile ends here; `flamegrind --attach=%d` samples it",
            sampler->survivor, sampler->survivor);
    return true;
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

static bool launch(Session *session, const Options *options, int *status, Error *error) {
    Target *target = &session->sampler.target;
    if (!check_program(options->operands.at[0], error) ||
        !destination_check(options->out_file, getpid(), error))
        return false;
    if (target->with_children) target_adopt_orphans(target);
    *status = W_EXITCODE(start_program(&session->job, options->operands.at, error), 0);
    if (*status) return false;
    array_push(&target->strangers, session->job.witness);
    session->pid = session->job.program;
    session->command = join_words(&options->operands);
    return true;
}

static bool attach(Session *session, const Options *options, Error *error) {
    if (options->attach < 1 || options->attach > INT_MAX || options->attach != (int)options->attach)
        return refuse(error, "--attach takes a process id; `pgrep NAME` finds one");
    session->pid = (pid_t)options->attach;
    if (!check_attachable(session->pid, error) ||
        !destination_check(options->out_file, session->pid, error))
        return false;
    block_signals(session);
    session->command = process_command(session->pid);
    if (!options->quiet)
        warning("sampling process %d, %.60s; Ctrl-C stops", session->pid, session->command);
    return true;
}

// Returns the profile's path, or NULL.
static char *record(Session *session, const Options *options, Error *error) {
    Sampler *sampler = &session->sampler;
    ask_for_prompt_wakeups();
    raise_descriptor_limit();
    sampler_start(sampler, session->pid, options->sample);
    sample_until_done(session);
    RunFacts run = {.pid = session->pid,
                    .command = session->command,
                    .trigger = session->trigger,
                    .wall_us = sampler_now(sampler) / 1000,
                    .frequency =
                        (SECOND + sampler->target.period_ns / 2) / sampler->target.period_ns,
                    .children_forgotten = sampler->target.usage.children_forgotten};
    sampler_finish(sampler);
    while (sampler->child && !sampler->child_ended) await_signal(session, SECOND);
    run.has_ended = sampler->child_ended;
    run.status = sampler->child_status;
    if (!check_result(session, error)) return NULL;
    return destination_write(options->out_file, &session->recording, &run, error);
}

bool sample_run(const Options *options, Strings *profiles, int *status, Error *error) {
    Session session = {.random = {(unsigned short)getpid(), 0x5a5a, 0x1234}};
    char *path = NULL;
    *status = 0;
    if (configure(&session, options, error) && check_kernel(error) &&
        (options->sample ? launch(&session, options, status, error)
                         : attach(&session, options, error))) {
        path = record(&session, options, error);
        *status = session.sampler.child_status;
        if (options->sample)
            job_end(&session.job);
        else
            sigprocmask(SIG_SETMASK, &session.old_mask, NULL);
    }
    if (path) array_push(profiles, path);
    recording_free(&session.recording);
    free_each(session.command, session.sampler.refusal);
    return path != NULL;
}
