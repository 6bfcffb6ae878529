/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/region.h"

#include "base/text.h"
#include "track/enter.h"
#include "track/region_frame.h"
#include "track/shadow.h"
#include "track/timeline.h"

RegionList all_regions;
static Region toggled_collection;
static Table by_name;
static bool were_used;

Region *region_named(const char *name) {
    name = text_intern(name);
    Region *region = table_get(&by_name, (uintptr_t)name, 0);
    if (region) return region;
    region = *LIST_ADD(all_regions) = arena_take(&permanent, sizeof *region);
    *region = (Region){.name = name, .number = (uint32_t)all_regions.count};
    table_put(&by_name, (uintptr_t)name, 0, region);
    return region;
}

/* A region nested in itself is one frame, so only outermost runs count here. */
static size_t next_frame(const Thread *thread, size_t from) {
    while (from < thread->regions.count && !thread->regions.items[from].is_outermost) from++;
    return from;
}

static Context *enter_region(Thread *thread, Context *from, Region *region) {
    return context_in_region(thread->tree, from, region, region == &toggled_collection);
}

/* `context` without the regions that have ended. `run` advances past the open ones that it has. */
static Context *without_ended(Thread *thread, Context *context, size_t *run) {
    if (!context->parent) return context;
    bool is_in_region = context->how == HOW_GOING_ON;
    Context *above = is_in_region ? context->parent->parent : context->parent;
    Context *rebuilt = without_ended(thread, above, run);
    if (!is_in_region)
        return rebuilt == above ? context : context_like(thread->tree, rebuilt, context);

    Region *region = context->parent->region;
    if (*run == thread->regions.count || thread->regions.items[*run].region != region)
        return rebuilt;
    *run = next_frame(thread, *run + 1);
    return rebuilt == above ? context : enter_region(thread, rebuilt, region);
}

void regions_apply(Thread *thread) {
    if (!were_used || !thread->stack) return;
    size_t run = 0;
    Context *context = without_ended(thread, thread->registers.context, &run);
    for (; run < thread->regions.count; run = next_frame(thread, run + 1))
        context = enter_region(thread, context, thread->regions.items[run].region);
    if (context == thread->registers.context) return;
    thread->registers.context = context;
    /* The callers are as out of date as this was. Each is mended when it is returned to. */
    shadow_top(thread)->return_address |= FRAME_WATCHED;
}

static RegionRun *latest_run(const Thread *thread, const Region *region) {
    for (size_t i = thread->regions.count; i-- > 0;)
        if (thread->regions.items[i].region == region) return &thread->regions.items[i];
    return NULL;
}

void region_begin(Thread *thread, Region *region) {
    uint64_t clock = thread->registers.clock, ticks = host_ticks();
    bool is_outermost = !latest_run(thread, region);
    *LIST_ADD(thread->regions) = (RegionRun){region, clock, ticks, clock, ticks, is_outermost};
    were_used = true;
    if (is_outermost) regions_apply(thread);
}

static void catch_up(const Thread *thread, RegionRun *run, uint64_t ticks) {
    if (!run->is_outermost) return;
    uint64_t instructions = (thread->registers.clock - run->counted_clock) / CLOCK_STEP;
    run->region->total += instructions;
    run->region->elapsed += instructions;
    run->region->ticks += ticks - run->counted_ticks;
    run->counted_clock = thread->registers.clock;
    run->counted_ticks = ticks;
}

static void end_run(Thread *thread, RegionRun *run) {
    Region *region = run->region;
    uint64_t ticks = host_ticks(), length = (thread->registers.clock - run->clock) / CLOCK_STEP;
    catch_up(thread, run, ticks);
    if (!region->count++ || length < region->least) region->least = length;
    if (length > region->most) region->most = length;
    if (region->name) timeline_add_period(thread, run, ticks);

    bool was_frame = run->is_outermost;
    for (RegionRun *last = &thread->regions.items[--thread->regions.count]; run < last; run++)
        run[0] = run[1];
    if (was_frame) regions_apply(thread);
}

void region_end(Thread *thread, Region *region) {
    RegionRun *run = latest_run(thread, region);
    if (run)
        end_run(thread, run);
    else
        region->had_unmatched_end = true;
}

void regions_toggle_collection(Thread *thread) {
    RegionRun *run = latest_run(thread, &toggled_collection);
    if (run)
        end_run(thread, run);
    else
        region_begin(thread, &toggled_collection);
}

void regions_close_all(Thread *thread) {
    while (thread->regions.count) {
        RegionRun *run = &thread->regions.items[thread->regions.count - 1];
        run->region->was_left_open = true;
        end_run(thread, run);
    }
}

void regions_catch_up(void) {
    uint64_t ticks = host_ticks();
    for (size_t i = 0; i < known_threads.count; i++) {
        Thread *thread = known_threads.items[i];
        for (size_t j = 0; j < thread->regions.count; j++)
            catch_up(thread, &thread->regions.items[j], ticks);
    }
}

uint64_t region_elapsed(const char *name) {
    const Region *region = table_get(&by_name, (uintptr_t)text_intern(name), 0);
    regions_catch_up();
    return region ? region->elapsed : 0;
}

void regions_zero(void) {
    regions_catch_up();
    for (size_t i = 0; i < all_regions.count; i++) {
        Region *region = all_regions.items[i];
        *region =
            (Region){.name = region->name, .number = region->number, .elapsed = region->elapsed};
    }
}
