/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "track/region.h"

#include "base/text.h"
#include "track/enter.h"
#include "track/region_frame.h"
#include "track/scope.h"
#include "track/shadow.h"
#include "track/timeline.h"

/* One thread's runs of one region. Nested in itself it is still one frame, and counts once. */
typedef struct RegionUse {
    Region *region;
    LIST(RegionRun) runs; /* open, outermost first */
    RegionRun counted;    /* up to which the region's totals have the outermost */
    uint64_t path;        /* of the scope inside it */
} RegionUse;

RegionList all_regions;
static RegionList with_news;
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

static Region *changing(Region *region) {
    if (!region->has_news) *LIST_ADD(with_news) = region;
    region->has_news = true;
    return region;
}

static Context *enter_region(Thread *thread, Context *from, Region *region) {
    return context_in_region(thread->tree, from, region, region == &toggled_collection);
}

/* Whether the regions that a context lies in are the thread's outermost open ones. */
static bool is_still_open(const Thread *thread, const Scope *scope) {
    return scope->depth <= thread->regions.count &&
           (!scope->depth || thread->regions.items[scope->depth - 1]->path == scope->path);
}

/* `context` without the regions that have ended. `kept` is set to how many it still has. */
static Context *without_ended(Thread *thread, Context *context, size_t *kept) {
    static LIST(const Context *) stale;
    for (; !is_still_open(thread, scope_of(thread->tree, context));
         context = context_outside(context))
        *LIST_ADD(stale) = context;
    *kept = scope_of(thread->tree, context)->depth;
    while (stale.count) {
        const Context *model = stale.items[--stale.count];
        if (model->how != HOW_GOING_ON)
            context = context_like(thread->tree, context, model);
        else if (*kept < thread->regions.count &&
                 thread->regions.items[*kept]->region == model->parent->region)
            context = enter_region(thread, context, thread->regions.items[(*kept)++]->region);
    }
    return context;
}

void regions_apply(Thread *thread) {
    if (!were_used || !thread->stack) return;
    Tree *tree = thread->tree;
    size_t kept;
    Context *context = without_ended(thread, thread->registers.context, &kept);
    for (; kept < thread->regions.count; kept++)
        context = enter_region(thread, context, thread->regions.items[kept]->region);
    scope_touch(tree, scope_of(tree, thread->registers.context));
    scope_touch(tree, tree->running = scope_of(tree, context));
    if (context == thread->registers.context) return;
    thread->registers.context = context;
    /* The callers are as out of date as this was. Each is mended when it is returned to. */
    shadow_top(thread)->return_address |= FRAME_WATCHED;
}

static RegionUse *use_of(Thread *thread, Region *region) {
    RegionUse *use = table_get(&thread->region_uses, (uintptr_t)region, 0);
    if (use) return use;
    use = host_allocate(sizeof *use);
    use->region = region;
    table_put(&thread->region_uses, (uintptr_t)region, 0, use);
    return use;
}

static void place_frame(Thread *thread, size_t depth, RegionUse *use) {
    thread->regions.items[depth] = use;
    use->path = scope_path(depth ? thread->regions.items[depth - 1]->path : 0, use->region);
}

void region_begin(Thread *thread, Region *region) {
    RegionUse *use = use_of(thread, region);
    RegionRun run = *LIST_ADD(use->runs) =
        (RegionRun){region, thread->registers.clock, host_ticks()};
    if (use->runs.count > 1) return;
    use->counted = run;
    *LIST_ADD(thread->regions) = use;
    place_frame(thread, thread->regions.count - 1, use);
    were_used = true;
    regions_apply(thread);
}

static void catch_up(const Thread *thread, RegionUse *use, uint64_t ticks) {
    Region *region = changing(use->region);
    uint64_t instructions = (thread->registers.clock - use->counted.clock) / CLOCK_STEP;
    region->total += instructions;
    region->elapsed += instructions;
    region->ticks += ticks - use->counted.ticks;
    use->counted = (RegionRun){region, thread->registers.clock, ticks};
}

static void remove_frame(Thread *thread, const RegionUse *use) {
    size_t depth = --thread->regions.count;
    while (thread->regions.items[depth] != use) depth--;
    for (; depth < thread->regions.count; depth++)
        place_frame(thread, depth, thread->regions.items[depth + 1]);
    regions_apply(thread);
}

static void end_run(Thread *thread, RegionUse *use) {
    Region *region = changing(use->region);
    const RegionRun *run = &use->runs.items[--use->runs.count];
    uint64_t ticks = host_ticks(), length = (thread->registers.clock - run->clock) / CLOCK_STEP;
    if (!region->count++ || length < region->least) region->least = length;
    if (length > region->most) region->most = length;
    timeline_add_period(thread, run, ticks);
    if (use->runs.count) return;
    catch_up(thread, use, ticks);
    remove_frame(thread, use);
}

void region_end(Thread *thread, Region *region) {
    RegionUse *use = use_of(thread, region);
    if (use->runs.count)
        end_run(thread, use);
    else
        changing(region)->had_unmatched_end = true;
}

void regions_toggle_collection(Thread *thread) {
    bool is_open = use_of(thread, &toggled_collection)->runs.count;
    (is_open ? region_end : region_begin)(thread, &toggled_collection);
}

void regions_close_all(Thread *thread) {
    while (thread->regions.count) {
        RegionUse *use = thread->regions.items[thread->regions.count - 1];
        use->region->was_left_open = true;
        end_run(thread, use);
    }
}

void regions_each_open_run(const Thread *thread, void (*visit)(const Thread *, const RegionRun *)) {
    for (size_t i = 0; i < thread->regions.count; i++) {
        const RegionUse *use = thread->regions.items[i];
        for (size_t j = 0; j < use->runs.count; j++) visit(thread, &use->runs.items[j]);
    }
}

void regions_release(Thread *thread) {
    for (size_t i = 0; i < thread->region_uses.capacity; i++) {
        RegionUse *use = thread->region_uses.entries[i].value;
        if (use) LIST_RELEASE(use->runs);
        host_release(use, sizeof *use);
    }
    table_release(&thread->region_uses);
    LIST_RELEASE(thread->regions);
}

void regions_catch_up(void) {
    uint64_t ticks = host_ticks();
    for (size_t i = 0; i < known_threads.count; i++) {
        Thread *thread = known_threads.items[i];
        for (size_t j = 0; j < thread->regions.count; j++)
            catch_up(thread, thread->regions.items[j], ticks);
    }
}

uint64_t region_elapsed(const char *name) {
    const Region *region = table_get(&by_name, (uintptr_t)text_intern(name), 0);
    regions_catch_up();
    return region ? region->elapsed : 0;
}

void regions_zero(void) {
    regions_catch_up();
    while (with_news.count) {
        Region *region = with_news.items[--with_news.count];
        *region =
            (Region){.name = region->name, .number = region->number, .elapsed = region->elapsed};
    }
}
