/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/table.h"

static TableEntry *probe(const Table *table, uint64_t first, uint64_t second) {
    for (size_t i = hash_mix(first, second);; i++) {
        TableEntry *entry = &table->entries[i & (table->capacity - 1)];
        if (!entry->value || (entry->first == first && entry->second == second)) return entry;
    }
}

static void grow(Table *table) {
    Table larger = {.count = table->count, .capacity = table->capacity ? 2 * table->capacity : 16};
    larger.entries = host_allocate(table_bytes(&larger));
    host_prepare(larger.entries, table_bytes(&larger));
    for (size_t i = 0; i < table->capacity; i++) {
        const TableEntry *entry = &table->entries[i];
        if (entry->value) *probe(&larger, entry->first, entry->second) = *entry;
    }
    table_release(table);
    *table = larger;
}

void *table_get(const Table *table, uint64_t first, uint64_t second) {
    return table->capacity ? probe(table, first, second)->value : NULL;
}

void table_put(Table *table, uint64_t first, uint64_t second, void *value) {
    if (4 * table->count >= 3 * table->capacity) grow(table);
    TableEntry *entry = probe(table, first, second);
    table->count += !entry->value;
    *entry = (TableEntry){first, second, value};
}

size_t table_bytes(const Table *table) {
    return table->capacity * sizeof(TableEntry);
}

void table_release(Table *table) {
    host_release(table->entries, table_bytes(table));
    *table = (Table){0};
}
