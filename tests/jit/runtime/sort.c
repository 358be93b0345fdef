#include "jit/runtime/numerics/sort.h"

#include "tests/harness.h"

#include <stdlib.h>
#include <string.h>

enum { PATTERNS = 7, EVERY_COUNT_UP_TO = 600, LARGEST_COUNT = 20000 };

static uint64_t key_of(int pattern, size_t position, size_t count) {
    uint64_t noise = (position + count) * UINT64_C(0x9E3779B97F4A7C15);
    noise = (noise ^ noise >> 29) * UINT64_C(0x9E3779B97F4A7C15);
    const uint64_t keys[PATTERNS] = {
        noise,
        position,
        count - position,
        7,
        UINT64_MAX - (noise >> 62),
        noise >> (position % 64),
        (noise & UINT64_C(1) << 63) + (noise >> 20) % 100,
    };
    return keys[pattern];
}

static int compare_keys(const void *left, const void *right) {
    uint64_t first = *(const uint64_t *)left, second = *(const uint64_t *)right;
    return (first > second) - (first < second);
}

static void check_sort(const sorter *steps, int pattern, size_t count) {
    uint64_t *expected = calloc(count, sizeof *expected);
    char *keys = malloc(count * steps->width);
    for (size_t i = 0; i < count; i++) {
        expected[i] = key_of(pattern, i, count) & (steps->width == 8 ? UINT64_MAX : UINT32_MAX);
        memcpy(keys + i * steps->width, &expected[i], steps->width);
    }
    qsort(expected, count, sizeof *expected, compare_keys);
    sort_keys(steps, keys, count);
    size_t misplaced = 0;
    for (size_t i = 0; i < count; i++) {
        misplaced += memcmp(keys + i * steps->width, &expected[i], steps->width) != 0;
    }
    free(keys);
    free(expected);
    ck_assert_msg(misplaced == 0, "%zu of %zu keys are out of place", misplaced, count);
}

TEST_EACH(every_sorter_agrees_with_qsort, PATTERNS) {
    const sorter *sorters[] = {sorter_portable(4), sorter_portable(8), sorter_avx512(4),
                               sorter_avx512(8)};
    for (size_t i = 0; i < 4 && sorters[i]; i++) {
        for (size_t count = 1; count <= EVERY_COUNT_UP_TO; count++) {
            check_sort(sorters[i], row, count);
        }
        check_sort(sorters[i], row, LARGEST_COUNT);
    }
}

TEST_EACH(positions_rise_by_key_and_then_by_position, PATTERNS) {
    static uint64_t keys[LARGEST_COUNT], order[LARGEST_COUNT];
    for (size_t i = 0; i < LARGEST_COUNT; i++) {
        keys[i] = key_of(row, i, LARGEST_COUNT);
    }
    sort_positions(sorter_portable(8), keys, order, LARGEST_COUNT);
    ck_assert_uint_lt(order[0], LARGEST_COUNT);
    for (size_t i = 1; i < LARGEST_COUNT; i++) {
        uint64_t before = order[i - 1], after = order[i];
        if (after >= LARGEST_COUNT || keys[before] > keys[after] ||
            (keys[before] == keys[after] && before >= after)) {
            ck_abort_msg("position %zu is out of order", i);
        }
    }
}

static size_t keys_partitioned;

/* Moves the least keys to the middle of each ninth, where pivots are sampled. */
static void spoil_samples(uint64_t *keys, size_t count) {
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < 9 && count > 200; i++) {
        size_t sampled = count / 9 / 2 + i * (count / 9);
        uint64_t least = keys[i];
        keys[i] = keys[sampled];
        keys[sampled] = least;
    }
}

static size_t unlucky_partition(void *keys, size_t count, uint64_t pivot) {
    size_t front = sorter_portable(8)->partition(keys, count, pivot);
    spoil_samples((uint64_t *)keys + front, count - front);
    keys_partitioned += count;
    return front;
}

TEST(the_worst_pivots_do_not_make_the_work_quadratic) {
    static uint64_t keys[LARGEST_COUNT];
    for (size_t i = 0; i < LARGEST_COUNT; i++) {
        keys[i] = i;
    }
    spoil_samples(keys, LARGEST_COUNT);
    sorter unlucky = *sorter_portable(8);
    unlucky.partition = unlucky_partition;
    sort_keys(&unlucky, keys, LARGEST_COUNT);
    ck_assert_uint_lt(keys_partitioned, 100 * (size_t)LARGEST_COUNT);
    size_t misplaced = 0;
    for (size_t i = 0; i < LARGEST_COUNT; i++) {
        misplaced += keys[i] != i;
    }
    ck_assert_uint_eq(misplaced, 0);
}
