/* A hash table of fixed capacity from 64-bit keys to 32-bit values. */
#ifndef EA_BASE_TABLE_H
#define EA_BASE_TABLE_H

#include "base/hash.h"
#include "base/heap.h"

typedef struct ea_table_slot {
    uint64_t key;
    uint32_t value;
    uint32_t is_used;
} ea_table_slot;

typedef struct ea_table {
    ea_table_slot *slots;
    size_t mask;
} ea_table;

static inline bool ea_table_create(ea_job *job, ea_heap *heap, size_t most_keys, ea_table *table)
{
    size_t capacity = 8;
    while (capacity < most_keys + most_keys / 4 + 1)
        capacity *= 2;
    *table = (ea_table){EA_NEW(job, heap, ea_table_slot, capacity), capacity - 1};
    return table->slots != NULL;
}

/* Where a key is, or would go. */
static inline size_t ea_table_place(const ea_table *table, uint64_t key)
{
    size_t index = ea_hash64(0, key) & table->mask;
    while (table->slots[index].is_used && table->slots[index].key != key)
        index = (index + 1) & table->mask;
    return index;
}

static inline uint32_t ea_table_find(const ea_table *table, uint64_t key, uint32_t missing)
{
    const ea_table_slot *slot = &table->slots[ea_table_place(table, key)];
    return slot->is_used ? slot->value : missing;
}

/* The value stored under key; if there is none, stores and returns the one given. */
static inline uint32_t ea_table_intern(ea_table *table, uint64_t key, uint32_t value)
{
    const size_t index = ea_table_place(table, key);
    if (!table->slots[index].is_used)
        table->slots[index] = (ea_table_slot){key, value, true};
    return table->slots[index].value;
}

#endif
