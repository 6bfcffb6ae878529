// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/writer.h"

#include "base/format.h"
#include "config.h"
#include "cpu/cpu.h"
#include "util/text.h"

#include <inttypes.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void end_with_text(FILE *out, const char *text) {
    text_put_record(out, text, strlen(text));
    fputc('\n', out);
}

static void write_header(FILE *out, const RunFacts *run, const uint64_t *totals) {
    fprintf(out, "# callgrind format\nversion: 1\ncreator: flamegrind-" PACKAGE_VERSION "\n");
    fprintf(out, "#:flamegrind 1\npid: %d\ncmd: ", run->pid);
    end_with_text(out, run->command);
    fprintf(out, "part: 1\ndesc: Trigger: %s\n", run->trigger);
    fputs("desc: Sampled: Costs are microseconds. Call counts are unknown, and written as 1.\n"
          "positions: instr line\n"
          "event: Cpu : Sampled CPU time (us)\nevent: Wait : Sampled wait time (us)\n"
          "events: Cpu Wait\n",
          out);
    fprintf(out, "summary: %" PRIu64 " %" PRIu64 "\n", totals[EVENT_CPU], totals[EVENT_WAIT]);
}

static void write_run(FILE *out, const Recording *recording, const RunFacts *run, uint64_t cpu_us) {
    const uint64_t *samples = recording->samples, *cut = recording->cut_samples;
    fprintf(out, "#:run %d-%jd\n#:event cpu us\n#:event wait us\n", getpid(), (intmax_t)time(NULL));
    fprintf(out, "#:sampled %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
            samples[EVENT_CPU] + samples[EVENT_WAIT], cut[EVENT_CPU] + cut[EVENT_WAIT],
            run->frequency);
    for (int event = 0; event < EVENT_COUNT; event++)
        fprintf(out, "#:samples %d %" PRIu64 " %" PRIu64 "\n", event, samples[event], cut[event]);
    fprintf(out, "#:time %" PRIu64 " %" PRIu64 "\n", run->wall_us, cpu_us);
    fputs("#:note architecture " CPU_NAME "\n", out);
    if (recording->queued_ns)
        fprintf(out, "#:note queued %" PRIu64 "\n", recording->queued_ns / 1000);
    array_each(track, &recording->tracks) {
        if (!track->command && !track->shared) continue;
        fprintf(out, "#:note thread-of %td %d ", track - recording->tracks.at + 1, track->pid);
        end_with_text(out, track->command ? track->command : track->name);
    }
    if (run->has_ended && WIFEXITED(run->status))
        fprintf(out, "#:note ended exit %d\n", WEXITSTATUS(run->status));
    else if (run->has_ended)
        fprintf(out, "#:note ended signal %d\n", WTERMSIG(run->status));
    if (run->children_forgotten) fputs("#:note children-unreaped SIGCHLD\n", out);
}

static void write_object(FILE *out, const Loadable *loadable) {
    fprintf(out, "#:object %s %" PRIu64 " %" PRId64 " ",
            *loadable->build_id ? loadable->build_id : "-", loadable->image.size,
            loadable->image.modified);
    end_with_text(out, loadable->path);
}

// Writes the routines that are in some context, and returns each one's number.
static Id *write_code(FILE *out, const Recording *recording) {
    const CodeTable *code = &recording->code;
    Id *objects = allocate(code->loadables.count, sizeof(Id)), object_count = 0;
    Id *functions = allocate(code->routines.count, sizeof(Id)), function_count = 0;
    array_each(node, &recording->nodes) {
        if (node->how == NODE_THREAD || node->how == NODE_GAP || functions[node->routine]) continue;
        functions[node->routine] = ++function_count;
        const Routine *routine = &code->routines.at[node->routine];
        if (!objects[routine->loadable]) {
            objects[routine->loadable] = ++object_count;
            write_object(out, &code->loadables.at[routine->loadable]);
        }
        fprintf(out, "#:f %u %" PRIx64 " %c ", objects[routine->loadable], routine->address,
                routine->stub ? KIND_STUB : KIND_FUNCTION);
        end_with_text(out, routine->symbol);
    }
    free(objects);
    return functions;
}

static void write_contexts(FILE *out, const Recording *recording, const Id *functions) {
    for (Id id = 0; id < recording->nodes.count; id++) {
        const Node *node = &recording->nodes.at[id];
        if (node->how == NODE_THREAD) {
            const Track *track = &recording->tracks.at[node->routine];
            fprintf(out, "#:t %u %" PRIu64 " ", node->routine + 1, track->threads);
            end_with_text(out, track->name);
        } else if (node->how == NODE_GAP) {
            fprintf(out, "#:g %u\n", id - node->parent);
        } else if (node->how == HOW_UNKNOWN) {
            fprintf(out, "#:c %u %u - %c 0\n", id - node->parent, functions[node->routine],
                    node->how);
        } else {
            fprintf(out, "#:c %u %u %" PRId64 " %c 0\n", id - node->parent,
                    functions[node->routine], node->site, node->how);
        }
    }
    array_each(spot, &recording->spots) {
        for (int event = 0; event < EVENT_COUNT; event++)
            if (spot_us(spot, event))
                fprintf(out, "#:x %u %" PRId64 " %d %" PRIu64 "\n", spot->node + 1, spot->offset,
                        event, spot_us(spot, event));
    }
}

static void write_timeline(FILE *out, const Recording *recording) {
    fprintf(out, "#:timeline %" PRIu64 "\n", recording->resolution_us);
    for (Id id = 0; id < recording->tracks.count; id++) {
        uint64_t last_end = UINT64_MAX;
        array_each(stretch, &recording->tracks.at[id].stretches) {
            if (recording->nodes.at[stretch->node].how == NODE_THREAD) continue;
            uint64_t start = stretch->start, length = stretch->end - start;
            fprintf(out, "#:span %u %u %" PRIu64 " %" PRIu64 " %d\n", id + 1, stretch->node + 1,
                    start, length, start == last_end);
            if (stretch->blocked)
                fprintf(out, "#:blocked %u %u %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", id + 1,
                        stretch->node + 1, start, start, length);
            last_end = stretch->end;
        }
    }
}

void write_profile(FILE *out, const Recording *recording, const RunFacts *run) {
    uint64_t totals[EVENT_COUNT] = {0};
    array_each(spot, &recording->spots) {
        for (int event = 0; event < EVENT_COUNT; event++) totals[event] += spot_us(spot, event);
    }
    write_header(out, run, totals);
    write_run(out, recording, run, totals[EVENT_CPU]);
    Id *functions = write_code(out, recording);
    write_contexts(out, recording, functions);
    free(functions);
    if (recording->timeline) write_timeline(out, recording);
    write_callgrind_body(out, recording);
    fprintf(out, "totals: %" PRIu64 " %" PRIu64 "\n#:end\n", totals[EVENT_CPU], totals[EVENT_WAIT]);
}
