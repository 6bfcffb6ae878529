/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analyse/instructions.h"

#include "util/search.h"

Flow flow_new(const Selection *selection) {
    const Profile *profile = selection->profile;
    Flow flow = {.counts = allocate(selection->blocks.count, sizeof *flow.counts)};
    for (Id stack = 0; stack < profile->stacks.count; stack++)
        if (selection->counted[stack] || selection->inclusive[stack])
            each_tally(tally, &main_event(profile)->costs, stack) flow.counts[tally->block] +=
                tally->count;
    Id *owners = allocate_ids(selection->blocks.count);
    for (Id id = 0; id < selection->blocks.count; id++)
        if (flow.counts[id] && selection->blocks.at[id].end != BLOCK_POINT)
            owners[id] = profile->codes.at[selection->blocks.at[id].code].same;
    flow.blocks = groups_new(profile->codes.count, owners, selection->blocks.count, sizeof *owners);
    free(owners);
    return flow;
}

void flow_free(Flow *flow) {
    free(flow->counts);
    groups_free(&flow->blocks);
}

static void add_block(const Selection *selection, Id id, uint64_t count,
                      Instructions *instructions) {
    const Block *block = &selection->blocks.at[id];
    const char *size = block->end == BLOCK_POINT ? "\1" : block->lengths;
    int64_t offset = block->offset;
    each_piece(piece, selection, id) {
        while (*size && offset < piece->offset) offset += *size++;
        for (uint32_t i = 0; i < piece->weight && *size; i++, offset += *size++)
            array_push(instructions, (Instruction){offset, count, piece->frame, (uint32_t)*size});
    }
}

void block_instructions(const Selection *selection, Id block, Instructions *instructions) {
    instructions->count = 0;
    add_block(selection, block, 1, instructions);
}

static int by_offset(const void *a, const void *b, void *unused) {
    (void)unused;
    return ORDER(((const Instruction *)a)->offset, ((const Instruction *)b)->offset);
}

void code_instructions(const Selection *selection, const Flow *flow, Id code,
                       Instructions *instructions) {
    instructions->count = 0;
    each_member(block, &flow->blocks, code)
        add_block(selection, *block, flow->counts[*block], instructions);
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
    size_t begun = array_rank(one, instructions, one->offset <= offset);
    return begun && offset < instructions->at[begun - 1].offset + instructions->at[begun - 1].size
               ? begun - 1
               : NONE;
}
