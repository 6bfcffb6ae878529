/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/executions.h"

#include "analyse/charge.h"
#include "analyse/loop_nest.h"

typedef struct {
    uint64_t *most; /* per frame, within the code at hand */
    Ids seen;
} Counter;

static void count_instruction(const Profile *profile, Counter *counter,
                              const Instruction *instruction, const Loops *loops, Id loop) {
    uint64_t count = instruction->count;
    for (Id frame = instruction->frame; frame != NONE;
         frame = profile->frames.at[frame].inlined_into) {
        for (; loop != NONE && loops->at[loop].inline_depth > profile->frames.at[frame].depth;
             loop = loops->at[loop].parent)
            if (loops->at[loop].entries < count) count = loops->at[loop].entries;
        if (count <= counter->most[frame]) continue;
        if (!counter->most[frame]) array_push(&counter->seen, frame);
        counter->most[frame] = count;
    }
}

/* Whether `inner` is a closure or lambda that is written on the line where `outer` runs it. */
static bool is_written_in(const Profile *profile, Id inner, Id outer) {
    const Frame *closure = &profile->frames.at[inner], *host = &profile->frames.at[outer];
    return closure->line == host->line && closure->function != host->function;
}

/* In `v.iter().any(|x| x > 3)` the closure's runs are not the line's. */
static void drop_closures(const Selection *selection, uint64_t *executions) {
    const Profile *profile = selection->profile;
    Payers payers = payers_new(selection, frame_is_mine);
    Map callers = {0}; /* a frame of yours, by its line and a function that it calls */
    for (Id stack = 0; stack < profile->stacks.count; stack++) {
        Id caller = payers.inherited[stack];
        if (caller == NONE) continue;
        map_intern(&callers,
                   key_pair(profile->frames.at[caller].line, stack_function(profile, stack)),
                   caller);
    }
    for (Id id = 0; id < profile->frames.count; id++) {
        const Frame *frame = &profile->frames.at[id];
        if (!executions[id]) continue;
        Id host = frame->inlined_into == NONE ? NONE : payers.within[frame->inlined_into];
        Id outermost = profile->frames.at[frame_at_depth(profile, id, 0)].function;
        if (host == NONE) host = map_find(&callers, key_pair(frame->line, outermost));
        if (host != NONE && is_written_in(profile, id, host)) executions[id] = 0;
    }
    map_free(&callers);
    payers_free(&payers);
}

uint64_t *frame_executions(const Selection *selection) {
    const Profile *profile = selection->profile;
    uint64_t *executions = allocate(profile->frames.count, sizeof *executions);
    Counter counter = {.most = allocate(profile->frames.count, sizeof(uint64_t))};
    Flow flow = flow_new(selection);
    for (Id code = 0; code < profile->codes.count; code++) {
        if (!profile->codes.at[code].place_count) continue;
        ControlFlow graph = control_flow_new(selection, &flow, code);
        Loops loops = {0};
        Id *loop_of = nest_loops(selection, &graph, false, &loops);
        for (Id node = 0; node < graph.nodes.count; node++) {
            Instruction instruction = graph.nodes.at[node];
            if (graph.ends[node] == 's') continue; /* a `rep` counts its repeats */
            count_instruction(profile, &counter, &instruction, &loops, loop_of[node]);
        }
        array_each(frame, &counter.seen) {
            executions[*frame] += counter.most[*frame];
            counter.most[*frame] = 0;
        }
        counter.seen.count = 0;
        free(loop_of);
        array_free(&loops);
        control_flow_free(&graph);
    }
    drop_closures(selection, executions);
    flow_free(&flow);
    free(counter.most);
    array_free(&counter.seen);
    return executions;
}
