/* The compiler follows the back end and the description that a target holds. */
#include "jit/llvm/cpu_backend.h"
#include "src/registry/target.h"
#include "tests/harness.h"

#include <jibe/jibe.h>

static int emits, loads, unloads;
static uintptr_t entry_bits; /* of every entry loaded so far, or-ed together */

static jibe_error *count_emit(struct program *code, const codegen_options *options,
                              backend_output wanted, text *out) {
    emits++;
    return cpu_backend.emit(code, options, wanted, out);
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
    counting.load = count_load;
    counting.unload = count_unload;
    emits = loads = unloads = 0;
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
