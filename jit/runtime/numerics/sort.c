#include "jit/runtime/numerics/sort.h"

#include "jit/runtime/helpers/helpers.h"

enum { FEW_FOR_INSERTION = 16 };

static inline uint64_t key_at(const void *keys, size_t width, size_t position) {
    return width == 8 ? ((const uint64_t *)keys)[position] : ((const uint32_t *)keys)[position];
}

static inline void set_key(void *keys, size_t width, size_t position, uint64_t key) {
    if (width == 8) {
        ((uint64_t *)keys)[position] = key;
    } else {
        ((uint32_t *)keys)[position] = (uint32_t)key;
    }
}

static inline uint64_t lesser(uint64_t left, uint64_t right) {
    return left < right ? left : right;
}

static inline uint64_t greater(uint64_t left, uint64_t right) {
    return left < right ? right : left;
}

static int bit_length(uint64_t number) {
    return number ? 64 - __builtin_clzll(number) : 0;
}

/* The portable steps do more work than they must, so as never to branch on a key. */
static inline void insert_each(void *keys, size_t width, size_t count) {
    for (size_t next = 1; next < count; next++) {
        uint64_t sinking = key_at(keys, width, next);
        for (size_t i = next; i > 0; i--) {
            uint64_t before = key_at(keys, width, i - 1);
            set_key(keys, width, i, greater(before, sinking));
            sinking = lesser(before, sinking);
        }
        set_key(keys, width, 0, sinking);
    }
}

static inline size_t swap_each(void *keys, size_t width, size_t count, uint64_t pivot) {
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = key_at(keys, width, i);
        set_key(keys, width, i, key_at(keys, width, front));
        set_key(keys, width, front, key);
        front += key <= pivot;
    }
    return front;
}

static void sort_few_narrow(void *keys, size_t count) {
    insert_each(keys, 4, count);
}

static void sort_few_wide(void *keys, size_t count) {
    insert_each(keys, 8, count);
}

static size_t partition_narrow(void *keys, size_t count, uint64_t pivot) {
    return swap_each(keys, 4, count, pivot);
}

static size_t partition_wide(void *keys, size_t count, uint64_t pivot) {
    return swap_each(keys, 8, count, pivot);
}

const sorter *sorter_portable(size_t width) {
    static const sorter narrow = {4, FEW_FOR_INSERTION, sort_few_narrow, partition_narrow};
    static const sorter wide = {8, FEW_FOR_INSERTION, sort_few_wide, partition_wide};
    return width == 8 ? &wide : &narrow;
}

static uint64_t median(uint64_t first, uint64_t second, uint64_t third) {
    return greater(lesser(first, second), lesser(greater(first, second), third));
}

static uint64_t sampled_pivot(const void *keys, size_t width, size_t count) {
    size_t step = count / 9;
    uint64_t medians[3];
    for (size_t i = 0; i < 3; i++) {
        size_t start = step / 2 + i * step;
        medians[i] = median(key_at(keys, width, start), key_at(keys, width, start + 3 * step),
                            key_at(keys, width, start + 6 * step));
    }
    return median(medians[0], medians[1], medians[2]);
}

/* The keys that must reach their places: those from `start` to `stop`, and the one before `end`. */
typedef struct wanted_keys {
    const char *start, *stop, *end;
} wanted_keys;

static bool holds_any(const wanted_keys *wanted, const char *start, const char *stop) {
    return (start < wanted->stop && stop > wanted->start) || stop == wanted->end;
}

/* The keys lie from `low` to `high`, so a run of equal keys is noticed when those meet. If samples
 * keep giving bad pivots, that range is halved instead, which can happen only 64 times. */
static void sort_between(const sorter *steps, char *keys, size_t count, uint64_t low, uint64_t high,
                         int samples_left, const wanted_keys *wanted) {
    for (; count > steps->few && low < high; samples_left--) {
        if (!holds_any(wanted, keys, keys + count * steps->width)) {
            return;
        }
        uint64_t pivot = samples_left > 0
                             ? lesser(sampled_pivot(keys, steps->width, count), high - 1)
                             : low + (high - low) / 2;
        size_t front = steps->partition(keys, count, pivot);
        sort_between(steps, keys, front, low, pivot, samples_left - 1, wanted);
        keys += front * steps->width;
        count -= front;
        low = pivot + 1;
    }
    if (count > 1 && low < high) {
        steps->sort_few(keys, count);
    }
}

void sort_ranks(const sorter *steps, void *keys, size_t count, size_t start, size_t stop) {
    char *bytes = keys;
    size_t width = steps->width;
    wanted_keys wanted = {bytes + start * width, bytes + stop * width, bytes + count * width};
    sort_between(steps, keys, count, 0, width == 8 ? UINT64_MAX : UINT32_MAX, 2 * bit_length(count),
                 &wanted);
}

void sort_keys(const sorter *steps, void *keys, size_t count) {
    sort_ranks(steps, keys, count, 0, count);
}

/* Sorts each position with as much of its key as fits above it in one word. Positions that this
 * leaves tied have keys in a far smaller range, and are sorted again. */
static void order_by_keys(const sorter *steps, const uint64_t *keys, uint64_t *order, size_t count,
                          int position_bits) {
    uint64_t low = UINT64_MAX, high = 0, position_mask = (UINT64_C(1) << position_bits) - 1;
    for (size_t i = 0; i < count; i++) {
        low = lesser(low, keys[order[i]]);
        high = greater(high, keys[order[i]]);
    }
    int dropped_bits = bit_length(high - low) + position_bits - 64;
    dropped_bits = dropped_bits > 0 ? dropped_bits : 0;
    for (size_t i = 0; i < count; i++) {
        order[i] |= (keys[order[i]] - low) >> dropped_bits << position_bits;
    }
    sort_keys(steps, order, count);
    for (size_t start = 0, end = 0; start < count; start = end) {
        uint64_t tied = order[start] | position_mask;
        do {
            order[end++] &= position_mask;
        } while (end < count && order[end] <= tied);
        if (end - start > 1 && dropped_bits) {
            order_by_keys(steps, keys, order + start, end - start, position_bits);
        }
    }
}

void sort_positions(const sorter *steps, const uint64_t *keys, uint64_t *order, size_t count) {
    for (size_t i = 0; i < count; i++) {
        order[i] = i;
    }
    order_by_keys(steps, keys, order, count, bit_length(count));
}

static const sorter *fastest_sorter(size_t width) {
    const sorter *vectorised = sorter_avx512(width);
    return vectorised ? vectorised : sorter_portable(width);
}

jibe_error *jibe_rt_sort(const jibe_value *args) {
    const jibe_array *keys = args[0].as.array;
    const sorter *steps = fastest_sorter(keys->dtype == JIBE_U64 ? 8 : 4);
    for (int64_t row = 0; row < keys->shape[0]; row++) {
        sort_ranks(steps, (char *)keys->data + row * keys->strides[0], (size_t)keys->shape[1],
                   (size_t)args[1].as.i64, (size_t)args[2].as.i64);
    }
    return NULL;
}

jibe_error *jibe_rt_argsort(const jibe_value *args) {
    const jibe_array *keys = args[0].as.array, *order = args[1].as.array;
    int64_t length = keys->shape[1];
    for (int64_t row = 0; row < keys->shape[0]; row++) {
        sort_positions(fastest_sorter(8), (const uint64_t *)keys->data + row * length,
                       (uint64_t *)order->data + row * length, (size_t)length);
    }
    return NULL;
}
