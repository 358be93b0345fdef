/* The steps of a quicksort on whole vectors of keys. Each function is written once for both widths,
 * and inlined where `width` is a constant. */
#include "jit/runtime/numerics/sort.h"

#ifdef __x86_64__

#include <immintrin.h>

#define AVX512 __attribute__((target("avx512f,popcnt,bmi2")))
#define INLINED AVX512 __attribute__((always_inline)) static inline
#define UNROLLED _Pragma("GCC unroll 16")

enum {
    VECTOR_BYTES = 64,
    MOST_VECTORS = 16, /* that the sorting network keeps in registers */
    BLOCK_VECTORS = 4, /* that a partition reads between branches */
    BLOCK_BYTES = BLOCK_VECTORS * VECTOR_BYTES,
};

typedef __m512i vector;

INLINED unsigned lanes_in(size_t width) {
    return VECTOR_BYTES / width;
}

INLINED unsigned first_lanes(size_t count) {
    return _bzhi_u32(0xFFFF, (unsigned)count);
}

/* The lanes of the vector at `start` that hold some of `count` keys. */
INLINED unsigned lanes_left(size_t width, size_t start, size_t count) {
    size_t left = count > start ? count - start : 0;
    return first_lanes(left < lanes_in(width) ? left : lanes_in(width));
}

/* The other lanes get the greatest key. */
INLINED vector load(size_t width, unsigned lanes, const char *keys) {
    return width == 8 ? _mm512_mask_loadu_epi64(_mm512_set1_epi64(-1), lanes, keys)
                      : _mm512_mask_loadu_epi32(_mm512_set1_epi32(-1), lanes, keys);
}

INLINED void store(size_t width, unsigned lanes, char *keys, vector stored) {
    if (width == 8) {
        _mm512_mask_storeu_epi64(keys, lanes, stored);
    } else {
        _mm512_mask_storeu_epi32(keys, lanes, stored);
    }
}

INLINED vector compress(size_t width, unsigned lanes, vector keys) {
    return width == 8 ? _mm512_mask_compress_epi64(keys, lanes, keys)
                      : _mm512_mask_compress_epi32(keys, lanes, keys);
}

INLINED vector lesser(size_t width, vector left, vector right) {
    return width == 8 ? _mm512_min_epu64(left, right) : _mm512_min_epu32(left, right);
}

/* The greater key in the given lanes, and the lesser in the others. */
INLINED vector greater_in(size_t width, unsigned lanes, vector left, vector right) {
    return width == 8 ? _mm512_mask_max_epu64(lesser(width, left, right), lanes, left, right)
                      : _mm512_mask_max_epu32(lesser(width, left, right), lanes, left, right);
}

INLINED vector exchange_neighbours(size_t bytes_apart, vector keys) {
    switch (bytes_apart) {
    case 4: return _mm512_shuffle_epi32(keys, _MM_PERM_CDAB);
    case 8: return _mm512_shuffle_epi32(keys, _MM_PERM_BADC);
    case 16: return _mm512_shuffle_i32x4(keys, keys, _MM_PERM_CDAB);
    default: return _mm512_shuffle_i32x4(keys, keys, _MM_PERM_BADC);
    }
}

/* The lanes of vector number `position` whose key's index has this bit set. */
INLINED unsigned lanes_with_bit(size_t width, unsigned position, int bit) {
    if (1U << bit >= lanes_in(width)) {
        return position * lanes_in(width) >> bit & 1 ? 0xFFFF : 0;
    }
    return 0xFFFFU / ((1U << (1 << bit)) + 1) << (1 << bit);
}

/* One step of a bitonic network: orders the keys whose indices differ in `bit`, downwards where
 * they have `falling_bit`. */
INLINED void order_pairs(size_t width, vector *held, unsigned count, int bit, int falling_bit) {
    unsigned vectors_apart = (1U << bit) / lanes_in(width);
    UNROLLED
    for (unsigned i = 0; i < count; i++) {
        unsigned falls = lanes_with_bit(width, i, falling_bit);
        vector own = held[i];
        if (vectors_apart == 0) {
            held[i] = greater_in(width, lanes_with_bit(width, i, bit) ^ falls, own,
                                 exchange_neighbours(width << bit, own));
        } else if (!(i & vectors_apart)) {
            vector other = held[i | vectors_apart];
            held[falls ? i | vectors_apart : i] = lesser(width, own, other);
            held[falls ? i : i | vectors_apart] = greater_in(width, 0xFFFF, own, other);
        }
    }
}

INLINED void sort_vectors(size_t width, char *keys, size_t count, unsigned vectors) {
    vector held[MOST_VECTORS];
    UNROLLED
    for (size_t i = 0; i < vectors; i++) {
        held[i] =
            load(width, lanes_left(width, i * lanes_in(width), count), keys + i * VECTOR_BYTES);
    }
    int index_bits = __builtin_ctz(vectors * lanes_in(width));
    UNROLLED
    for (int merged = 1; merged <= index_bits; merged++) {
        UNROLLED
        for (int step = 1; step <= index_bits; step++) {
            if (step <= merged) {
                order_pairs(width, held, vectors, merged - step, merged);
            }
        }
    }
    UNROLLED
    for (size_t i = 0; i < vectors; i++) {
        store(width, lanes_left(width, i * lanes_in(width), count), keys + i * VECTOR_BYTES,
              held[i]);
    }
}

INLINED void sort_few(size_t width, char *keys, size_t count) {
    size_t vectors = (count + lanes_in(width) - 1) / lanes_in(width);
    if (vectors <= 2) {
        sort_vectors(width, keys, count, 2);
    } else if (vectors <= 4) {
        sort_vectors(width, keys, count, 4);
    } else if (vectors <= 8) {
        sort_vectors(width, keys, count, 8);
    } else {
        sort_vectors(width, keys, count, MOST_VECTORS);
    }
}

typedef struct span {
    char *start, *end;
} span;

/* Writes the keys in `lanes` to the two ends of the gap, which shrinks. */
INLINED void place(size_t width, span *gap, unsigned lanes, vector keys, vector pivot) {
    unsigned low = width == 8 ? _mm512_mask_cmple_epu64_mask(lanes, keys, pivot)
                              : _mm512_mask_cmple_epu32_mask(lanes, keys, pivot);
    size_t low_count = __builtin_popcount(low), high_count = __builtin_popcount(lanes) - low_count;
    store(width, first_lanes(low_count), gap->start, compress(width, low, keys));
    gap->start += low_count * width;
    gap->end -= high_count * width;
    store(width, first_lanes(high_count), gap->end, compress(width, lanes ^ low, keys));
}

INLINED void read_block(vector *block, const char *keys) {
    UNROLLED
    for (size_t i = 0; i < BLOCK_VECTORS; i++) {
        block[i] = _mm512_loadu_si512(keys + i * VECTOR_BYTES);
    }
}

INLINED void place_block(size_t width, span *gap, const vector *block, size_t count, vector pivot) {
    UNROLLED
    for (size_t i = 0; i < BLOCK_VECTORS; i++) {
        place(width, gap, lanes_left(width, i * lanes_in(width), count), block[i], pivot);
    }
}

/* A block from each end is set aside to make room. Reading always from the side with less room
 * then leaves enough on both. */
INLINED size_t partition(size_t width, char *keys, size_t count, vector pivot) {
    size_t block_keys = BLOCK_BYTES / width;
    span gap = {keys, keys + count * width};
    span unread = {gap.start + BLOCK_BYTES, gap.end - BLOCK_BYTES};
    vector first[BLOCK_VECTORS], last[BLOCK_VECTORS], block[BLOCK_VECTORS];
    read_block(first, gap.start);
    read_block(last, unread.end);
    while (unread.end - unread.start >= BLOCK_BYTES) {
        if (unread.start - gap.start <= BLOCK_BYTES) {
            read_block(block, unread.start);
            unread.start += BLOCK_BYTES;
        } else {
            unread.end -= BLOCK_BYTES;
            read_block(block, unread.end);
        }
        place_block(width, &gap, block, block_keys, pivot);
    }
    read_block(block, unread.start); /* which may run on into the last block's old place */
    place_block(width, &gap, block, (size_t)(unread.end - unread.start) / width, pivot);
    place_block(width, &gap, first, block_keys, pivot);
    place_block(width, &gap, last, block_keys, pivot);
    return (size_t)(gap.start - keys) / width;
}

AVX512 static void sort_few_narrow(void *keys, size_t count) {
    sort_few(4, keys, count);
}

AVX512 static void sort_few_wide(void *keys, size_t count) {
    sort_few(8, keys, count);
}

AVX512 static size_t partition_narrow(void *keys, size_t count, uint64_t pivot) {
    return partition(4, keys, count, _mm512_set1_epi32((int)pivot));
}

AVX512 static size_t partition_wide(void *keys, size_t count, uint64_t pivot) {
    return partition(8, keys, count, _mm512_set1_epi64((long long)pivot));
}

const sorter *sorter_avx512(size_t width) {
    enum { FEW_BYTES = MOST_VECTORS * VECTOR_BYTES };
    static const sorter narrow = {4, FEW_BYTES / 4, sort_few_narrow, partition_narrow};
    static const sorter wide = {8, FEW_BYTES / 8, sort_few_wide, partition_wide};
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("bmi2")) {
        return NULL;
    }
    return width == 8 ? &wide : &narrow;
}

#else

const sorter *sorter_avx512(size_t width) {
    (void)width;
    return NULL;
}

#endif
