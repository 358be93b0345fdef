/* The compiler follows the back end and the description that a target holds. */
#include "jit/llvm/cpu_backend.h"
#include "jit/support/memory.h"
#include "src/registry/target.h"
#include "tests/harness.h"

#include <jibe/jibe.h>

#include <stdlib.h>

static int emits, optimisations, loads, unloads;
static uintptr_t entry_bits; /* of every entry loaded so far, or-ed together */

static jibe_error *count_emit(struct program *code, const codegen_options *options,
                              backend_output wanted, text *out) {
    emits++;
    return cpu_backend.emit(code, options, wanted, out);
}

static bool optimising_fails;

static jibe_error *count_optimise(const text *baseline, size_t operations,
                                  const codegen_options *options, text *out) {
    optimisations++;
    return optimising_fails ? jibe_error_new(JIBE_ERROR_MEMORY, "no room")
                            : cpu_backend.optimise(baseline, operations, options, out);
}

static jibe_error *count_load(const load_request *request, loaded_object *loaded) {
    loads++;
    JIBE_TRY(cpu_backend.load(request, loaded));
    entry_bits |= (uintptr_t)loaded->entry;
    return NULL;
}

static void count_unload(void *handle) {
    unloads++;
    cpu_backend.unload(handle);
}

/* A new target whose back end is the CPU's, with its calls counted. */
static jibe_target *counting_target(void) {
    static backend counting;
    counting = cpu_backend;
    counting.emit = count_emit;
    counting.optimise = count_optimise;
    counting.load = count_load;
    counting.unload = count_unload;
    emits = optimisations = loads = unloads = 0;
    entry_bits = 0;
    jibe_target *target;
    ASSERT_OK(jibe_register_target(&(jibe_target_spec){.name = "counted"}, NULL));
    ASSERT_OK(jibe_target_find("counted", &target));
    target->options.backend = &counting;
    return target;
}

/* Compiles, calls and frees the kernel `f`, which must give 6. */
static jibe_error *run_on(const char *target_name, const char *source) {
    jibe_target *target;
    jibe_module *module;
    jibe_op *op;
    jibe_scope scope;
    jibe_value result;
    ASSERT_OK(jibe_target_find(target_name, &target));
    ASSERT_OK(jibe_module_from_source(NULL, source, &module));
    ASSERT_OK(jibe_module_find(module, "f", &op));
    ASSERT_OK(jibe_scope_enter(&scope, target));
    jibe_error *error = jibe_call(op, NULL, 0, &result);
    ASSERT_OK(jibe_scope_exit(&scope));
    jibe_module_free(module);
    jibe_collect();
    ck_assert(error || result.as.i64 == 6);
    return error;
}

static const char plain[] = "def f(): return 6\n";

TEST(code_is_made_loaded_and_unloaded_by_the_back_end_that_its_target_inherits) {
    counting_target();
    ASSERT_OK(
        jibe_register_target(&(jibe_target_spec){.name = "child", .parent = "counted"}, NULL));
    ASSERT_OK(run_on("cpu", plain));
    ck_assert_int_eq(emits + loads + unloads, 0);
    ASSERT_OK(run_on("child", plain));
    ck_assert(emits == 1 && loads == 1 && unloads == 1);
}

TEST(constants_are_computed_by_the_host_s_back_end) {
    counting_target();
    ASSERT_OK(run_on("counted", "import numpy as np\n"
                                "SUMS = np.cumsum(np.arange(4))\n"
                                "def f(): return int(SUMS[3])\n"));
    ck_assert_int_eq(emits, 1);
}

TEST_EACH(entries_are_spread_as_finely_as_instructions_may_be_placed, 2) {
    int alignment = row ? 4 : 1;
    counting_target()->options.instruction_alignment = alignment;
    for (int i = 0; i < 8; i++) {
        ASSERT_OK(run_on("counted", plain));
    }
    ck_assert_int_eq(1 << __builtin_ctzl(entry_bits), alignment);
}

TEST(an_architecture_that_is_not_linked_in_is_an_error) {
    counting_target()->options.triple = "sparc-unknown-linux-gnu";
    ASSERT_ERROR(run_on("counted", plain), JIBE_ERROR_TARGET, "cannot make code for sparc");
}

/* `f` calls `g(length)` so many times. */
static const struct {
    const char *body;
    int calls, length, optimisations;
} tier_cases[] = {
    {"for i in range(n): s += i & 1", 10, 10, 0},
    {"for i in range(n): s += i & 1", 100000, 10, 1},
    {"for i in range(n): s += i & 1", 1, 1000000, 1},
    {"for i in range(n):\n        for j in range(i): s += j & 1", 1, 1000, 1},
    {"while s < n: s += 1", 1, 1000000, 0}, /* it is optimised from the start */
};

static void run_tier_case(size_t number) {
    text source = {0};
    text_printf(&source,
                "def g(n):\n    s = 0\n    %s\n    return s\n"
                "def f():\n    total = 0\n    for k in range(%d): total += g(%d + k %% 2) > 0\n"
                "    return 6 * (total == %d)\n",
                tier_cases[number].body, tier_cases[number].calls, tier_cases[number].length,
                tier_cases[number].calls);
    setenv("JIBE_INLINE", "0", true);
    setenv("JIBE_BASELINE", "1", true);
    counting_target();
    ASSERT_OK(run_on("counted", source.bytes));
    text_free(&source);
}

TEST_EACH(baseline_code_is_optimised_once_when_it_is_hot, COUNT_OF(tier_cases)) {
    run_tier_case((size_t)row);
    ck_assert_int_eq(optimisations, tier_cases[row].optimisations);
    ck_assert_int_eq(loads, 2 + optimisations);
    ck_assert_int_eq(unloads, loads);
}

TEST(baseline_code_goes_on_if_it_cannot_be_optimised) {
    optimising_fails = true;
    run_tier_case(1);
    ck_assert(optimisations == 1 && loads == 2 && unloads == 2);
}
