// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/space.h"

static Id loadable_at(Space *space, pid_t tid, const Mapping *header) {
    array_each(known, &space->loaded) {
        if (known->start == header->start && known->inode == header->inode) return known->loadable;
    }
    return code_loadable(space->code, tid, &space->maps, header);
}

static bool same_loaded(const LoadedList *a, const LoadedList *b) {
    for (size_t i = 0; i < a->count && i < b->count; i++) {
        const Loaded *x = &a->at[i], *y = &b->at[i];
        if (x->start != y->start || x->end != y->end || x->loadable != y->loadable) return false;
    }
    return a->count == b->count;
}

Space space_new(CodeTable *code, pid_t pid) {
    return (Space){.code = code, .pid = pid};
}

void space_refresh(Space *space, pid_t tid) {
    Maps maps = {0};
    if (!maps_read(&maps, tid)) {
        maps_free(&maps);
        return;
    }
    maps_free(&space->maps);
    space->maps = maps;

    LoadedList loaded = {0};
    array_each(mapping, &maps.mappings) {
        const Mapping *header = mapping->executable ? maps_header(&maps, mapping) : NULL;
        if (!header) continue;
        Id loadable = loadable_at(space, tid, header);
        // What lies outside the file's segments counts as generated code: V8 maps part of itself a
        // second time, far away.
        if (mapping->end - header->start > space->code->loadables.at[loadable].image.span) continue;
        if (loaded.count && header->start == array_last(&loaded).start)
            array_last(&loaded).end = mapping->end;
        else if (!loaded.count || header->start >= array_last(&loaded).end)
            array_push(&loaded, (Loaded){header->start, mapping->end, header->inode, loadable});
    }
    space->version += !same_loaded(&loaded, &space->loaded);
    array_free(&space->loaded);
    space->loaded = loaded;
}

void space_free(Space *space) {
    if (space->generated) generated_free(space->generated);
    maps_free(&space->maps);
    array_free(&space->loaded);
}

Position space_position(Space *space, uint64_t address) {
    const Mapping *mapping = maps_find(&space->maps, address);
    if (!mapping || !mapping->executable) return (Position){NONE, 0};
    Id loadable = GENERATED_CODE;
    array_each(loaded, &space->loaded) {
        if (address < loaded->start || address >= loaded->end) continue;
        loadable = loaded->loadable;
        address += space->code->loadables.at[loadable].image.base - loaded->start;
        break;
    }
    if (loadable == GENERATED_CODE && !space->generated)
        space->generated = generated_new(space->code, space->pid);
    Id routine = loadable == GENERATED_CODE ? generated_routine(space->generated, address)
                                            : code_routine(space->code, loadable, address);
    return (Position){routine, (int64_t)(address - space->code->routines.at[routine].address)};
}
