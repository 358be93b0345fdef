#include "jit/support/arena.h"
#include "jit/support/memory.h"
#include "tests/harness.h"

#include <stdalign.h>

static void fill_list(void *memory) {
    struct {
        size_t *items;
        size_t count;
    } squares = {0};
    for (size_t i = 0; i < 10000; i++) {
        ARENA_PUSH(memory, squares, i * i);
    }
    size_t wrong = 0;
    for (size_t i = 0; i < squares.count; i++) {
        wrong += squares.items[i] != i * i;
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_str_eq(arena_format(memory, "%s-%zu", "n", squares.count), "n-10000");
    ck_assert_str_eq(arena_copy_text(memory, "abcdef", 3), "abc");
}

TEST(each_failed_allocation_unwinds) {
    for (long successes = 0;; successes++) {
        arena memory = {0};
        memory_fail_after(successes);
        jibe_error *error = arena_try(&memory, fill_list, &memory);
        arena_free(&memory);
        if (!memory_stop_failing()) {
            ASSERT_OK(error);
            ck_assert_int_gt(successes, 0);
            break;
        }
        ASSERT_ERROR(error, JIBE_ERROR_MEMORY, "out of memory");
    }
}

static void allocate_every_size(void *memory) {
    for (size_t size = 0; size < 200000; size = 2 * size + 1) {
        char *block = arena_allocate(memory, size, 1);
        ck_assert_ptr_nonnull(block);
        ck_assert_uint_eq((uintptr_t)block % alignof(max_align_t), 0);
        ck_assert_ptr_null(memchr(block, 1, size));
        memset(block, 1, size);
    }
    arena_allocate(memory, SIZE_MAX / 2, 4);
}

TEST(blocks_are_aligned_and_zeroed_and_sizes_cannot_wrap) {
    arena memory = {0};
    for (int round = 0; round < 2; round++) {
        ASSERT_ERROR(arena_try(&memory, allocate_every_size, &memory), JIBE_ERROR_MEMORY, "memory");
        arena_free(&memory);
    }
}

static void throw_inner(void *memory) {
    arena_throw(memory, jibe_error_new(JIBE_ERROR_VALUE, "inner"));
}

static void catch_then_throw(void *memory) {
    ASSERT_ERROR(arena_try(memory, throw_inner, memory), JIBE_ERROR_VALUE, "inner");
    arena_throw(memory, jibe_error_new(JIBE_ERROR_KEY, "outer"));
}

TEST(a_throw_reaches_the_innermost_try) {
    arena memory = {0};
    ASSERT_ERROR(arena_try(&memory, catch_then_throw, &memory), JIBE_ERROR_KEY, "outer");
    ck_assert_ptr_null(memory.escape);
}
