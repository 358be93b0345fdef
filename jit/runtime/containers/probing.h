/* The order in which a table's slots are tried for a hash. For a set, it is CPython's. */
#ifndef JIT_RUNTIME_CONTAINERS_PROBING_H
#define JIT_RUNTIME_CONTAINERS_PROBING_H

#include "jit/runtime/containers/table.h"

enum { LEAST_SLOTS = 8, LINEAR_PROBES = 9, PERTURB_SHIFT = 5 };

static inline int64_t mask_of(const container *table) {
    return table->index ? table->counters[TABLE_MASK] : LEAST_SLOTS - 1;
}

static inline uint64_t spread_of(const container *table, int64_t hash) {
    return (uint64_t)hash * table->index->multiplier;
}

static inline uint32_t tag_of(const container *table, int64_t hash) {
    return (uint32_t)spread_of(table, hash) & ~(uint32_t)mask_of(table);
}

/* Probes come in runs of neighbouring slots. Each run starts where more of the hash's bits say. */
typedef struct prober {
    uint64_t slot, offset, shift;
} prober;

static inline prober first_probe(const container *table, int64_t hash) {
    uint64_t spread = spread_of(table, hash), mask = (uint64_t)mask_of(table);
    return (prober){table->index->is_set ? spread & mask : (spread >> 32) * (mask + 1) >> 32, 0, 0};
}

static inline void advance(prober *probe, int64_t hash, uint64_t mask) {
    uint64_t start = probe->slot - probe->offset;
    if (probe->offset < LINEAR_PROBES && start + LINEAR_PROBES <= mask) {
        probe->offset++;
        probe->slot = (probe->slot + 1) & mask;
        return;
    }
    probe->shift += probe->shift < 64 ? PERTURB_SHIFT : 0;
    probe->slot = (start * 5 + 1 + (probe->shift < 64 ? (uint64_t)hash >> probe->shift : 0)) & mask;
    probe->offset = 0;
}

static inline int64_t position_in(const table_index *index, int64_t mask, int64_t slot) {
    return (index->slots[slot & mask] & mask) - 1;
}

#endif
