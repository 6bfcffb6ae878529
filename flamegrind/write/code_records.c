/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The records for prices, objects, files, functions, lines and blocks. */
#include "write/profile.h"

#include "cpu/spin.h"

enum { TRIPLES_PER_RECORD = 64, LEAST_SPIN = 1000 };

typedef struct CodeWriter {
    Output *out;
    Tally *tally;
    uint32_t objects;
    InstructionList instructions;
} CodeWriter;

static void put_offset(Output *out, int64_t offset) {
    put_char(out, ' ');
    put_signed(out, offset);
}

static void write_object(CodeWriter *writer, Object *object) {
    Label *label = tally_label(writer->tally, object);
    if (label->number) return;
    label->number = ++writer->objects;
    Output *out = writer->out;
    put_text(out, cursor_left(object->build_id) ? "#:object " : "#:object -");
    for (const uint8_t *at = object->build_id.at; at < object->build_id.end; at++) {
        put_hex(out, *at >> 4);
        put_hex(out, *at & 15);
    }
    put_field(out, object->stamp.size);
    put_field(out, object->stamp.modified);
    put_last_field(out, object->path);
}

static void write_file(CodeWriter *writer, const LineRow *row) {
    if (!row || !tally_number_file(writer->tally, row->file)) return;
    put_text(writer->out, "#:file");
    put_last_field(writer->out, row->file->path);
}

static int64_t offset_of(const Function *function, const Instruction *instruction) {
    return (int64_t)(instruction->address - function->address);
}

/* The entry is listed even if it did not run, as it is the function's own position. */
static void list_lines(CodeWriter *writer, const Function *function) {
    InstructionList *list = &writer->instructions;
    list->count = 0;
    /* The C library's lines would be a quarter of a small profile, and the body has them too. */
    if (function->object->debug.is_packaged || !object_has_lines(function->object)) return;
    tally_instructions(writer->tally, function, list);
    *LIST_ADD(*list) = (Instruction){.address = function->address};
    LIST_SORT(*list);
    for (size_t i = 0; i < list->count; i++)
        write_file(writer, function_line(function, offset_of(function, &list->items[i])));
}

static void write_lines(CodeWriter *writer, const Function *function) {
    Output *out = writer->out;
    LineRow last = {0};
    unsigned triples = 0;
    for (size_t i = 0; i < writer->instructions.count; i++) {
        int64_t offset = offset_of(function, &writer->instructions.items[i]);
        const LineRow *found = function_line(function, offset);
        LineRow row = found ? *found : (LineRow){0};
        if (row.file == last.file && row.line == last.line) continue;
        last = row;
        if (triples % TRIPLES_PER_RECORD == 0) put_text(out, triples ? "\n#:l" : "#:l");
        triples++;
        put_offset(out, offset);
        put_field(out, row.file ? tally_label(writer->tally, row.file)->number : 0);
        put_field(out, row.line);
    }
    if (triples) put_char(out, '\n');
}

static void write_block(Output *out, const Block *block) {
    put_text(out, "#:b");
    put_offset(out, block->offset);
    put_char(out, ' ');
    for (unsigned i = 0; i < block->count; i++)
        put_char(out, "0123456789abcdefghijklmnopqrstuvwxyz"[block->lengths[i] % 36]);
    put_char(out, ' ');
    put_char(out, (char)block->end);
    if (block->end == END_JUMP || block->end == END_BRANCH) put_offset(out, block->target);
    put_char(out, '\n');
    if (!code_is_priced) return;
    put_text(out, "#:p");
    for (unsigned i = 0; i < block->count; i++) put_field(out, block_prices(block)[i]);
    put_char(out, '\n');
}

static void write_edge(Output *out, const Block *block) {
    put_text(out, "#:e");
    put_offset(out, block_offset(block, block->count - 1u));
    put_offset(out, block->edge_is_taken ? block->target : block_offset(block, block->count));
    put_char(out, '\n');
}

static Cursor bytes_at(const Function *function, int64_t offset) {
    return elf_loaded_at(&function->object->elf, function->address + (uint64_t)offset);
}

/* The file of an unloaded object may have been rewritten. */
static bool spins(const Function *function, const Block *block) {
    if (!function->object->is_loaded) return false;
    Cursor code = bytes_at(function, block->offset);
    for (unsigned i = 0; i < block->count; i++)
        if (cpu_is_pause(cursor_take(&code, block->lengths[i]))) return true;
    int64_t end = block_offset(block, block->count);
    return (block->end == END_BRANCH || block->end == END_JUMP) && block->target < end &&
           cpu_only_polls(
               cursor_part(bytes_at(function, block->target), 0, (uint64_t)(end - block->target)));
}

/* An edge that was never taken is written too: its zero is a fact about the loop. */
static void write_counters(Output *out, Tally *tally, const Function *function) {
    SlotTotals *totals = tally_function(tally, function)->slots;
    uint32_t counter = 0;
    for (size_t i = 0; totals && i < function->slots.count; i++) {
        const Slot *slot = &function->slots.items[i];
        if (slot->kind == SLOT_LINK || (!totals[i].count && !totals[slot->block->slot].count))
            continue;
        totals[i].counter = counter++;
        (slot->kind == SLOT_BLOCK ? write_block : write_edge)(out, slot->block);
        if (slot->kind == SLOT_BLOCK && totals[i].count >= LEAST_SPIN &&
            spins(function, slot->block))
            put_text(out, "#:spin\n");
    }
}

static void write_prices(Output *out) {
    for (size_t i = 0; i < all_prices.count; i++) {
        const Price *price = &all_prices.items[i];
        put_text(out, "#:price");
        for (unsigned j = 0; j < price->count; j++) {
            put_field(out, event_number(price->events[j]));
            put_field(out, price->amounts[j]);
        }
        put_char(out, '\n');
    }
}

void write_code_records(Output *out, Tally *tally) {
    write_prices(out);
    CodeWriter writer = {.out = out, .tally = tally};
    for (size_t i = 0; i < tally->functions.count; i++)
        function_will_run(tally->functions.items[i], 0, 1);
    for (size_t i = 0; i < tally->functions.count; i++) {
        const Function *function = tally->functions.items[i];
        write_object(&writer, function->object);
        list_lines(&writer, function);
        put_text(out, "#:f");
        put_field(out, tally_label(tally, function->object)->number);
        put_char(out, ' ');
        put_hex(out, function->address);
        put_char(out, ' ');
        put_char(out, function->is_stub ? KIND_STUB : KIND_FUNCTION);
        put_last_field(out, function_symbol(function));
        write_lines(&writer, function);
        write_counters(out, tally, function);
    }
    LIST_RELEASE(writer.instructions);
}
