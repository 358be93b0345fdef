/* Sorting unsigned keys of 4 or 8 bytes. The standard operators turn every type into such keys. */
#ifndef JIT_RUNTIME_NUMERICS_SORT_H
#define JIT_RUNTIME_NUMERICS_SORT_H

#include <stddef.h>
#include <stdint.h>

/* The two steps of a quicksort, for keys of one width. */
typedef struct sorter {
    size_t width;
    size_t few; /* the most keys that sort_few takes; partition takes more */
    void (*sort_few)(void *keys, size_t count);

    /* Moves the keys up to and including `pivot` to the front, and tells how many they are. */
    size_t (*partition)(void *keys, size_t count, uint64_t pivot);
} sorter;

const sorter *sorter_portable(size_t width);

/* NULL unless this processor has AVX-512. */
const sorter *sorter_avx512(size_t width);

/* These work in place, allocate nothing, and take O(count log count) time on any input. */
void sort_keys(const sorter *steps, void *keys, size_t count);

/* Puts in their places only the keys of rank `start` up to `stop`, and the greatest. */
void sort_ranks(const sorter *steps, void *keys, size_t count, size_t start, size_t stop);

/* Sets `order` to the positions of 8-byte keys from least to greatest, with ties in their order. */
void sort_positions(const sorter *steps, const uint64_t *keys, uint64_t *order, size_t count);

#endif
