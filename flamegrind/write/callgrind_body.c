/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The part of a profile that KCachegrind and callgrind_annotate read. */
#include "write/payments.h"
#include "write/profile.h"

typedef struct Position {
    uint64_t address, line;
} Position;

typedef struct BodyWriter {
    Output *out;
    Tally *tally;
    Dialect dialect;
    EventId columns[EVENT_COUNT]; /* the dialect's events */
    unsigned column_count;
    const Object *object;
    const SourceFile *file, *function_file;
    Position last;
    bool has_last; /* a function's first position is given in full */
    InstructionList instructions;
    PaymentList payments;
    size_t next_payment;
} BodyWriter;

/* The name is asked for only if it is needed, as demangling is slow. */
static void put_name(BodyWriter *writer, const char *key, Label *label,
                     const char *(*name_of)(const void *), const void *thing) {
    Output *out = writer->out;
    put_text(out, key);
    if (writer->dialect.compresses_names) {
        put_char(out, '(');
        put_number(out, label->number);
        put_text(out, label->is_named ? ")" : ") ");
    }
    if (!label->is_named) put_escaped(out, name_of(thing));
    label->is_named = writer->dialect.compresses_names;
    put_char(out, '\n');
}

static const char *object_name(const void *object) {
    return ((const Object *)object)->path;
}

static const char *file_name(const void *file) {
    return ((const SourceFile *)file)->path;
}

static const char *function_name(const void *function) {
    return host_demangle(function_symbol(function));
}

static void put_unknown(BodyWriter *writer, const char *key) {
    put_text(writer->out, key);
    put_text(writer->out, "???\n");
}

static void put_object(BodyWriter *writer, const char *key, Object *object) {
    if (object)
        put_name(writer, key, tally_label(writer->tally, object), object_name, object);
    else
        put_unknown(writer, key);
}

static void put_file(BodyWriter *writer, const char *key, SourceFile *file) {
    if (!file) {
        put_unknown(writer, key);
        return;
    }
    tally_number_file(writer->tally, file);
    put_name(writer, key, tally_label(writer->tally, file), file_name, file);
}

static void put_function(BodyWriter *writer, const char *key, const Function *function) {
    put_name(writer, key, &tally_function(writer->tally, function)->label, function_name, function);
}

static LineRow line_of(const Function *function, uint64_t address) {
    if (!function->object || !object_has_lines(function->object)) return (LineRow){0};
    const LineRow *row = function_line(function, (int64_t)(address - function->address));
    return row ? *row : (LineRow){0};
}

static void put_change(Output *out, uint64_t value, uint64_t last) {
    if (value > last) put_char(out, '+');
    if (value == last)
        put_char(out, '*');
    else
        put_signed(out, (int64_t)(value - last));
}

static void put_whole_position(BodyWriter *writer, Position position) {
    if (writer->dialect.has_addresses) {
        put_text(writer->out, "0x");
        put_hex(writer->out, position.address);
        if (!writer->dialect.has_lines) return;
        put_char(writer->out, ' ');
    }
    put_number(writer->out, position.line);
}

/* Zeroes at the end of a line are left out. */
static unsigned columns_used(const BodyWriter *writer, const Cost *cost) {
    unsigned count = writer->column_count;
    while (count && !cost->of[writer->columns[count - 1]]) count--;
    return count;
}

static void put_cost_line(BodyWriter *writer, Position position, const Cost *cost) {
    Output *out = writer->out;
    if (writer->has_last && writer->dialect.compresses_positions) {
        Dialect dialect = writer->dialect;
        if (dialect.has_addresses) put_change(out, position.address, writer->last.address);
        if (dialect.has_addresses && dialect.has_lines) put_char(out, ' ');
        if (dialect.has_lines) put_change(out, position.line, writer->last.line);
    } else {
        put_whole_position(writer, position);
    }
    writer->last = position;
    writer->has_last = true;
    put_field(out, cost->of[EVENT_INSTRUCTIONS]);
    for (unsigned i = 1, count = columns_used(writer, cost); i < count; i++)
        put_field(out, cost->of[writer->columns[i]]);
    put_char(out, '\n');
}

static void write_calls(BodyWriter *writer, Position position, const CallTotals *calls) {
    for (; calls && calls->callee; calls = calls->next) {
        const Function *callee = calls->callee;
        LineRow entry = line_of(callee, callee->address);
        if (callee->object != writer->object) put_object(writer, "cob=", callee->object);
        if (entry.file != writer->file || entry.file != writer->function_file)
            put_file(writer, "cfi=", entry.file);
        put_function(writer, "cfn=", callee);
        /* callgrind_annotate takes the cost of no calls for self cost. */
        put_text(writer->out, "calls=");
        put_number(writer->out, calls->count ? calls->count : 1);
        put_char(writer->out, ' ');
        put_whole_position(writer, (Position){callee->address, entry.line});
        put_char(writer->out, '\n');
        Cost inclusive = cost_of(calls->inclusive);
        put_cost_line(writer, position, &inclusive);
    }
}

static void write_instruction(BodyWriter *writer, const Function *function,
                              const Instruction *instruction) {
    const SiteTotals *site = instruction->site;
    Cost cost = site ? cost_of(site->self) : (Cost){0};
    cost.of[EVENT_INSTRUCTIONS] += instruction->count;
    for (; writer->next_payment < writer->payments.count; writer->next_payment++) {
        const Payment *payment = &writer->payments.items[writer->next_payment];
        if (payment->address != instruction->address) break;
        cost_add_price(&cost, payment->price, payment->count);
    }
    bool has_cost = columns_used(writer, &cost) != 0;
    if (!has_cost && !(site && site->calls.callee)) return;

    LineRow row = line_of(function, instruction->address);
    /* An instruction with no line stays in the file it is among. */
    if (row.file && row.file != writer->file) {
        put_file(writer, row.file == writer->function_file ? "fe=" : "fi=", row.file);
        writer->file = row.file;
    }
    Position position = {instruction->address, row.line};
    if (has_cost) put_cost_line(writer, position, &cost);
    if (site) write_calls(writer, position, &site->calls);
}

static bool has_anything_to_show(const BodyWriter *writer, const Function *function) {
    for (size_t i = 0; i < writer->instructions.count; i++)
        if (writer->instructions.items[i].count) return true;
    const FunctionTotals *totals = tally_function(writer->tally, function);
    return totals->sites || totals->siteless || totals->mishaps;
}

static void write_function(BodyWriter *writer, const Function *function) {
    tally_instructions(writer->tally, function, &writer->instructions);
    if (!has_anything_to_show(writer, function)) return;
    tally_payments(writer->tally, function, &writer->payments);
    writer->next_payment = 0;

    LineRow entry = line_of(function, function->address);
    put_char(writer->out, '\n');
    if (function->object != writer->object) put_object(writer, "ob=", function->object);
    put_file(writer, "fl=", entry.file);
    put_function(writer, "fn=", function);
    writer->object = function->object;
    writer->file = writer->function_file = entry.file;
    writer->has_last = false;

    const SiteTotals *siteless = tally_function(writer->tally, function)->siteless;
    if (siteless) write_calls(writer, (Position){function->address, entry.line}, &siteless->calls);
    for (size_t i = 0; i < writer->instructions.count; i++)
        write_instruction(writer, function, &writer->instructions.items[i]);
}

void write_callgrind_body(Output *out, Tally *tally, Dialect dialect) {
    BodyWriter writer = {.out = out, .tally = tally, .dialect = dialect};
    for (EventId event = 0; event < EVENT_COUNT; event++)
        if (dialect_has_event(dialect, event)) writer.columns[writer.column_count++] = event;
    for (size_t i = 0; i < tally->functions.count; i++)
        write_function(&writer, tally->functions.items[i]);
    if (tally_function(tally, &tally->shortened)->label.number)
        write_function(&writer, &tally->shortened);
    put_char(out, '\n');
    LIST_RELEASE(writer.instructions);
    LIST_RELEASE(writer.payments);
}
