/* Flexible and fixed kernels, and retargets. */
#include "tests/dispatch/helpers.h"

static const char source[] = "from jibe import jit, overload\n"
                             "@jit(target='cpu')\n"
                             "def fixed(x): return x + 10\n"
                             "def via(x): return fixed(x) + 100\n"
                             "def flex(x): return x + 1000\n"
                             "def flex_only(x): return flex(x)\n"
                             "def flex_fixed(x): return flex(fixed(x))\n"
                             "def flex_via(x): return flex(via(x))\n"
                             "def pick(x): ...\n"
                             "@overload(pick, target='cpu')\n"
                             "def pick_cpu(x): return 31415\n"
                             "@overload(pick, target='custom_cpu')\n"
                             "def pick_custom(x: int): return 62830\n"
                             "def foo(x): return x + pick(x)\n";

static jibe_expr *define(jibe_builder *builder, const char *name) {
    jibe_build_def(builder, name);
    return jibe_build_parameter(builder, "x");
}

static void finish(jibe_builder *builder, jibe_expr *result) {
    jibe_build_return(builder, result);
    jibe_build_end(builder);
}

static jibe_expr *apply(jibe_builder *builder, const char *name, jibe_expr *argument) {
    return jibe_expr_call(builder, jibe_expr_name(builder, name), JIBE_EXPRS(argument));
}

static jibe_expr *plus(jibe_builder *builder, jibe_expr *left, int64_t right) {
    return jibe_expr_binary(builder, left, JIBE_ADD, jibe_expr_int(builder, right));
}

/* The same kernels as `source`. */
static void build_kernels(void) {
    jibe_builder *builder;
    ASSERT_OK(jibe_builder_new("built", &builder));
    jibe_expr *x = define(builder, "fixed");
    jibe_build_option(builder, "target", jibe_expr_string(builder, "cpu"));
    finish(builder, plus(builder, x, 10));
    finish(builder, plus(builder, apply(builder, "fixed", define(builder, "via")), 100));
    finish(builder, plus(builder, define(builder, "flex"), 1000));
    finish(builder, apply(builder, "flex", define(builder, "flex_only")));
    finish(builder, apply(builder, "flex", apply(builder, "fixed", define(builder, "flex_fixed"))));
    finish(builder, apply(builder, "flex", apply(builder, "via", define(builder, "flex_via"))));

    define(builder, "pick");
    jibe_build_end(builder);
    define(builder, "pick_cpu");
    jibe_build_overload(builder, "pick", "cpu");
    finish(builder, jibe_expr_int(builder, 31415));
    jibe_build_def(builder, "pick_custom");
    jibe_build_parameter_with(builder, "x", JIBE_POSITIONAL_OR_KEYWORD,
                              jibe_expr_name(builder, "int"), NULL);
    jibe_build_overload(builder, "pick", "custom_cpu");
    finish(builder, jibe_expr_int(builder, 62830));
    x = define(builder, "foo");
    finish(builder, jibe_expr_binary(builder, x, JIBE_ADD, apply(builder, "pick", x)));

    jibe_module *module;
    ASSERT_OK(jibe_module_from_builder(builder, &(jibe_module_options){.name = "m"}, &module));
}

enum { FROM_SOURCE, FROM_BUILDER, FRONT_ENDS };

static void define_kernels(int front_end) {
    if (front_end == FROM_SOURCE) {
        load("m", source);
    } else {
        build_kernels();
    }
}

static uint64_t custom_counts(void) {
    jibe_retarget_stats stats =
        jibe_retarget_get_stats(jibe_default_retarget(target_named("custom_cpu")));
    return stats.hits + stats.misses;
}

TEST_EACH(with_no_scope_a_fixed_callee_runs_and_nothing_is_counted, FRONT_ENDS) {
    define_kernels(row);
    ck_assert_uint_eq(custom_counts(), 0);
    ck_assert_int_eq(call("m::flex_fixed", 123), 1133);
    ck_assert_uint_eq(custom_counts(), 0);
}

TEST_EACH(a_flexible_kernel_is_retargeted, FRONT_ENDS) {
    define_kernels(row);
    ck_assert_int_eq(call_on("custom_cpu", "m::flex_only", 123), 1123);
    ck_assert_uint_gt(custom_counts(), 0);
}

TEST_EACH(a_fixed_callee_is_refused, FRONT_ENDS) {
    define_kernels(row);
    ASSERT_ERROR(try_call_on("custom_cpu", "m::flex_fixed", 123), JIBE_ERROR_TARGET,
                 "custom_cpu != cpu");
}

TEST_EACH(a_fixed_kernel_two_calls_down_is_refused_with_the_chain, FRONT_ENDS) {
    define_kernels(row);
    jibe_error *error = try_call_on("custom_cpu", "m::flex_via", 123);
    ck_assert_ptr_nonnull(jibe_error_frame(error, 1));
    ck_assert_str_eq(jibe_error_frame(error, 0)->function, "via");
    ck_assert_str_eq(jibe_error_frame(error, 1)->function, "flex_via");
    ASSERT_ERROR(error, JIBE_ERROR_TARGET, "custom_cpu != cpu");
}

TEST_EACH(code_compiled_outside_the_scope_does_not_hide_a_fixed_kernel, FRONT_ENDS) {
    define_kernels(row);
    ck_assert_int_eq(call("m::via", 123), 233);
    ASSERT_ERROR(try_call_on("custom_cpu", "m::flex_via", 123), JIBE_ERROR_TARGET,
                 "custom_cpu != cpu");
}

TEST_EACH(overloads_follow_the_scope_in_and_out, FRONT_ENDS) {
    define_kernels(row);
    ck_assert_int_eq(call("m::foo", 123), 31538);
    ck_assert_int_eq(call_on("custom_cpu", "m::foo", 123), 62953);
    ck_assert_int_eq(call("m::foo", 123), 31538);
    ck_assert_uint_gt(custom_counts(), 0);
}

TEST(code_for_each_target_stays_valid_and_scopes_share_it) {
    load("m", source);
    for (int round = 0; round < 2; round++) {
        call("m::foo", 1);
        call_on("custom_cpu", "m::foo", 1);
        call_on("cpu", "m::foo", 1);
    }
    ASSERT_LIST(jibe_list_signatures(op_named("m::foo"), &list),
                "(('cpu', 'int', 'int'), ('custom_cpu', 'int', 'int'))");
}

TEST(a_fixed_kernel_brings_its_target_only_where_no_scope_is_open) {
    load("m", source);
    load("n", "import jibe, m\n@jibe.jit(target='custom_cpu')\ndef f(x): return m.pick(x)\n");
    for (int round = 0; round < 2; round++) {
        ck_assert_int_eq(call("n::f", 0), 62830);
        ck_assert_int_eq(call_on("custom_cpu", "n::f", 0), 62830);
        ASSERT_ERROR(try_call_on("cpu", "n::f", 0), JIBE_ERROR_TARGET, "cpu != custom_cpu");
    }
    ASSERT_OK(jibe_set_default_target(target_named("custom_cpu"), JIBE_FOR_PROCESS));
    ck_assert_int_eq(call("m::fixed", 1), 11);
    ASSERT_ERROR(try_call_on("custom_cpu", "m::fixed", 1), JIBE_ERROR_TARGET, "custom_cpu != cpu");
    ASSERT_ERROR(try_call("m::via", 1), JIBE_ERROR_TARGET, "custom_cpu != cpu");
}

typedef struct swap {
    jibe_op *from, *to;
    int asked, releases;
} swap;

static jibe_error *swap_kernel(void *context, jibe_op *kernel, jibe_op **replacement) {
    swap *wanted = context;
    wanted->asked++;
    if (kernel == wanted->from) {
        *replacement = wanted->to;
    }
    return NULL;
}

static void release_swap(void *context) {
    ((swap *)context)->releases++;
}

static jibe_retarget *swapping(swap *wanted) {
    jibe_retarget *retarget;
    ASSERT_OK(jibe_retarget_new(target_named("custom_cpu"),
                                &(jibe_retarget_callback){swap_kernel, wanted, release_swap},
                                &retarget));
    return retarget;
}

static int64_t call_with(jibe_retarget *retarget, jibe_op *op) {
    jibe_scope scope;
    ASSERT_OK(jibe_scope_enter_in(NULL, &scope, retarget));
    int64_t result = call_op(op, ARGS(jibe_int(0)));
    ASSERT_OK(jibe_scope_exit(&scope));
    return result;
}

TEST(a_callback_applies_to_callees_and_two_never_share_code) {
    load("m", source);
    jibe_op *via = op_named("m::via"), *fixed = op_named("m::fixed");
    swap to_flex = {.from = fixed, .to = op_named("m::flex")},
         to_pick = {.from = fixed, .to = op_named("m::pick")};
    jibe_retarget *first = swapping(&to_flex), *second = swapping(&to_pick);
    for (int round = 0; round < 2; round++) {
        ck_assert_int_eq(call_with(first, via), 1100);
        ck_assert_int_eq(call_with(second, via), 62930);
        ck_assert_int_eq(call_with(first, fixed), 1000);
        ck_assert_int_eq(call("m::via", 0), 110);
    }
    ck_assert_int_eq(to_flex.asked, 2);
    ck_assert_uint_eq(count_signatures(via), 3);
    jibe_retarget_free(first);
    jibe_retarget_free(second);
    ck_assert_int_eq(to_flex.releases, 1);
    ck_assert_uint_eq(count_signatures(via), 1);
}

static void *call_flex_with(void *retarget) {
    call_with(retarget, op_named("m::flex"));
    call_with(retarget, op_named("m::flex"));
    return NULL;
}

TEST(counts_are_summed_over_threads_and_freeing_a_kernel_drops_its_entry) {
    jibe_module *module = load("m", source);
    for (int round = 0; round < 2; round++) {
        jibe_retarget *retarget;
        ASSERT_OK(jibe_retarget_new(target_named("custom_cpu"), NULL, &retarget));
        call_flex_with(retarget);
        on_another_thread(call_flex_with, retarget);
        call("m::flex", 0);
        jibe_retarget_stats stats = jibe_retarget_get_stats(retarget);
        ck_assert(stats.misses == 1 && stats.hits == 3 && stats.entries == 1);
        if (round) {
            jibe_module_free(module);
            ck_assert_uint_eq(jibe_retarget_get_stats(retarget).entries, 0);
        }
        jibe_retarget_free(retarget);
    }
}

static jibe_error *call_the_kernel_itself(void *context, jibe_op *kernel, jibe_op **replacement) {
    (void)context;
    (void)replacement;
    jibe_value result;
    return jibe_call(kernel, ARGS(jibe_int(0)), &result);
}

TEST(a_callback_s_error_reaches_the_caller_and_so_does_its_runaway_recursion) {
    load("m", source);
    jibe_retarget *retarget;
    jibe_scope scope;
    ASSERT_OK(jibe_retarget_new(target_named("cpu"),
                                &(jibe_retarget_callback){.function = call_the_kernel_itself},
                                &retarget));
    ASSERT_OK(jibe_scope_enter_in(NULL, &scope, retarget));
    ASSERT_ERROR(try_call("m::flex", 0), JIBE_ERROR_RECURSION, "m::flex");
    ASSERT_OK(jibe_scope_exit(&scope));
    jibe_retarget_free(retarget);
}
