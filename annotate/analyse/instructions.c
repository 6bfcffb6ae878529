/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/instructions.h"

Flow flow_new(const Profile *profile) {
    Flow flow = {.counts = allocate(profile->blocks.count, sizeof *flow.counts)};
    for (Id stack = 0; stack < profile->stacks.count; stack++)
        if (profile->selected.counted[stack] || profile->selected.inclusive[stack])
            each_tally(tally, &profile->events.at[0].costs, stack) flow.counts[tally->block] +=
                tally->count;
    Id *owners = allocate_ids(profile->blocks.count);
    for (Id id = 0; id < profile->blocks.count; id++)
        if (flow.counts[id] && profile->blocks.at[id].end != BLOCK_POINT)
            owners[id] = profile->codes.at[profile->blocks.at[id].code].same;
    flow.blocks = groups_new(profile->codes.count, owners, profile->blocks.count, sizeof *owners);
    free(owners);
    return flow;
}

void flow_free(Flow *flow) {
    free(flow->counts);
    groups_free(&flow->blocks);
}

static void add_block(const Profile *profile, Id id, uint64_t count, Instructions *instructions) {
    const Block *block = &profile->blocks.at[id];
    const char *size = block->end == BLOCK_POINT ? "\1" : block->lengths;
    int64_t offset = block->offset;
    each_piece(piece, profile, id) {
        while (*size && offset < piece->offset) offset += *size++;
        for (uint32_t i = 0; i < piece->weight && *size; i++, offset += *size++)
            array_push(instructions, (Instruction){offset, count, piece->frame, (uint32_t)*size});
    }
}

void block_instructions(const Profile *profile, Id block, Instructions *instructions) {
    instructions->count = 0;
    add_block(profile, block, 1, instructions);
}

static int by_offset(const void *a, const void *b, void *unused) {
    (void)unused;
    return ORDER(((const Instruction *)a)->offset, ((const Instruction *)b)->offset);
}

void code_instructions(const Profile *profile, const Flow *flow, Id code,
                       Instructions *instructions) {
    instructions->count = 0;
    each_member(block, &flow->blocks, code)
        add_block(profile, *block, flow->counts[*block], instructions);
    array_sort(instructions, by_offset, NULL);
    size_t kept = 0;
    array_each(next, instructions) {
        if (kept && instructions->at[kept - 1].offset == next->offset)
            instructions->at[kept - 1].count += next->count;
        else
            instructions->at[kept++] = *next;
    }
    instructions->count = kept;
}

Id instruction_at(const Instructions *instructions, int64_t offset) {
    size_t low = 0, high = instructions->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (instructions->at[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low && offset < instructions->at[low - 1].offset + instructions->at[low - 1].size
               ? low - 1
               : NONE;
}
