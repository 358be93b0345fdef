/* The target tree, defaults and scopes. */
#include "tests/dispatch/helpers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ASSERT_CURRENT(name) ck_assert_str_eq(jibe_target_name(jibe_current_target(NULL)), name)

static void *expect_current(void *name) {
    ASSERT_CURRENT(name);
    return NULL;
}

static const char axpy[] =
    "def axpy(a, x, y):\n    for i in range(len(x)):\n        y[i] += a * x[i]\n";

static char *assembly_on(const char *target) {
    jibe_context context = {0};
    jibe_scope scope;
    char *text;
    ASSERT_OK(jibe_scope_enter_in(&context, &scope, jibe_default_retarget(target_named(target))));
    ASSERT_OK(
        jibe_show(&context, op_named("m::axpy"), "f64, f64[::1], f64[::1]", JIBE_STAGE_ASM, &text));
    return text;
}

static const struct {
    jibe_target_spec spec;
    const char *present, *absent;
} widths[] = {
    {{.name = "t", .parent = "x86-64-v2"}, "mulpd", "vmul"},
    {{.name = "t", .parent = "x86-64-v3"}, "ymm", "zmm"},
    {{.name = "t", .parent = "x86-64-v4"}, "zmm", "vfmadd"},
    {{.name = "t", .cpu = "znver4", .vector_bits = 256}, "ymm", "zmm"},
    {{.name = "t", .cpu = "x86-64-v4", .features = "-avx"}, "mulpd", "vmul"},
    {{.name = "t", .cpu = "x86-64", .features = "+avx2"}, "ymm", "zmm"},
    {{.name = "t", .parent = "x86-64-v3", .features = "+avx512f"}, "zmm", "vfmadd"},
    {{.name = "t", .cpu = "znver3", .features = "+avx512vl"}, "zmm", "vfmadd"},
    {{.name = "t", .vector_bits = JIBE_NO_VECTORS}, "mulsd", "mulpd"},
};

TEST_EACH(a_target_s_cpu_features_and_width_shape_its_code, COUNT_OF(widths)) {
    load("m", axpy);
    ASSERT_OK(jibe_register_target(&widths[row].spec, NULL));
    char *assembly = assembly_on("t");
    ASSERT_CONTAINS(assembly, widths[row].present);
    ck_assert_ptr_null(strstr(assembly, widths[row].absent));
    jibe_text_free(assembly);
}

static const struct {
    jibe_target_spec spec;
    jibe_error_kind kind;
    const char *fragment;
} bad_specs[] = {
    {{.name = "cpu"}, JIBE_ERROR_TARGET, "already registered"},
    {{.name = "a/b"}, JIBE_ERROR_VALUE, "not a target name"},
    {{.name = NULL}, JIBE_ERROR_VALUE, "NULL"},
    {{.name = "t", .parent = "gpu"}, JIBE_ERROR_TARGET, "unknown target 'gpu'"},
    {{.name = "t", .cpu = "i686"}, JIBE_ERROR_TARGET, "unknown CPU 'i686'"},
    {{.name = "t", .features = "+avx2,+warp"}, JIBE_ERROR_TARGET, "'+warp'"},
    {{.name = "t", .features = "-sse2"}, JIBE_ERROR_TARGET, "'-sse2'"},
    {{.name = "t", .vector_bits = 100}, JIBE_ERROR_TARGET, "not 100"},
    {{.name = "t", .cpu = "haswell", .vector_bits = 512}, JIBE_ERROR_TARGET, "no 512-bit"},
    {{.name = "t", .passes = "no-such-pass"}, JIBE_ERROR_VALUE, "no-such-pass"},
    {{.name = "t", .passes = "trigger-crash-module"}, JIBE_ERROR_VALUE, "not a pass that Jibe"},
    {{.name = "t", .passes = "loop(licm)"}, JIBE_ERROR_VALUE, "'loop' is not a pass"},
    {{.name = "t", .passes = "sroa<never>"}, JIBE_ERROR_VALUE, "pass list is wrong"},
    {{.name = "t", .passes = ""}, JIBE_ERROR_VALUE, "pass list is wrong"},
    {{.name = "t", .options = &(jibe_option){"fastmath", "yes"}, .option_count = 1},
     JIBE_ERROR_VALUE,
     "true or false"},
};

TEST_EACH(a_bad_target_is_refused, COUNT_OF(bad_specs)) {
    jibe_target *target;
    ASSERT_ERROR(jibe_register_target(&bad_specs[row].spec, NULL), bad_specs[row].kind,
                 bad_specs[row].fragment);
    ASSERT_ERROR(jibe_target_find("t", &target), JIBE_ERROR_TARGET, "unknown");
}

/* LLVM ends the process over the first two as they stand. */
static const char *const pass_lists[] = {
    "mem2reg,licm",
    "instcombine<max-iterations=1;verify-fixpoint>",
    "default<O3>",
    "globaldce,inline,function(sroa,simplifycfg,reassociate,gvn,sccp,adce,bdce,dce,dse,memcpyopt,"
    "jump-threading,correlated-propagation,aggressive-instcombine,instsimplify,loop-simplify,lcssa,"
    "loop-rotate,licm,indvars,loop-idiom,loop-deletion,loop-vectorize,slp-vectorizer,loop-unroll,"
    "vector-combine,tailcallelim,sink)",
};

TEST_EACH(a_target_runs_its_own_passes, COUNT_OF(pass_lists)) {
    load("m", "import numpy as np\ndef f(n):\n    s = 0\n    a = np.arange(n * n).reshape(n, n)\n"
              "    for i in range(n):\n        for j in range(n):\n"
              "            if a[i, j] % 3:\n                s += i % 7\n    return s\n");
    ASSERT_OK(
        jibe_register_target(&(jibe_target_spec){.name = "t", .passes = pass_lists[row]}, NULL));
    ck_assert_int_eq(call_on("t", "m::f", 30), 1700);
}

static jibe_error *refuse_secrets(void *context, const jibe_kernel_info *kernel) {
    (void)context;
    bool refused = strcmp(kernel->name, "secret") == 0;
    return refused ? jibe_error_new(JIBE_ERROR_TARGET, "no secret(%s)", kernel->argument_types)
                   : NULL;
}

TEST(a_target_refuses_kernels_and_types_and_its_children_do_too) {
    load("m", "def secret(x): return x\ndef caller(x): return secret(x)\ndef plain(x): return x\n");
    ASSERT_OK(jibe_register_target(
        &(jibe_target_spec){.name = "strict",
                            .check_kernel = refuse_secrets,
                            .refused_dtypes = 1U << JIBE_F32,
                            .passes = "function(sroa,instcombine<no-verify-fixpoint>)"},
        NULL));
    ASSERT_OK(jibe_register_target(&(jibe_target_spec){.name = "child", .parent = "strict"}, NULL));
    ck_assert_int_eq(call("m::caller", 1), 1);
    ck_assert_int_eq(call_on("child", "m::plain", 1), 1);
    ASSERT_ERROR(try_call_on("child", "m::caller", 1), JIBE_ERROR_TARGET, "no secret(int)");
    ASSERT_OK(jibe_set_default_target(target_named("child"), JIBE_FOR_THREAD));
    jibe_value result;
    ASSERT_ERROR(jibe_call(op_named("m::plain"), ARGS(jibe_f32(1)), &result), JIBE_ERROR_TARGET,
                 "does not take float32");
}

TEST(a_target_overloads_standard_mathematics) {
    load("m", "import math\ndef f(x): return int(math.exp(x))\n");
    ASSERT_OK(jibe_register_target(&(jibe_target_spec){.name = "linear"}, NULL));
    ck_assert_int_eq(call_on("linear", "m::f", 3), 20);
    jibe_module *tuning = load("tuning", "import jibe, math\n@jibe.overload(math.exp, "
                                         "target='linear')\ndef rough(x): return 1.0 + x\n");
    ck_assert_int_eq(call_on("linear", "m::f", 3), 4);
    ck_assert_int_eq(call("m::f", 3), 20);
    jibe_module_free(tuning);
    ck_assert_int_eq(call_on("linear", "m::f", 3), 20);
}

TEST(a_released_target_stops_working_and_frees_its_name) {
    load("m", "def f(x): return x\n");
    jibe_registration *registration;
    ASSERT_OK(jibe_register_target(&(jibe_target_spec){.name = "t"}, &registration));
    ASSERT_OK(jibe_register_target(&(jibe_target_spec){.name = "child", .parent = "t"}, NULL));
    ck_assert_int_eq(call_on("child", "m::f", 1), 1);
    jibe_registration_release(registration);
    ASSERT_ERROR(try_call_on("child", "m::f", 1), JIBE_ERROR_TARGET, "'t' is no longer registered");
    ASSERT_OK(jibe_register_target(&(jibe_target_spec){.name = "t"}, NULL));
    ck_assert_int_eq(call_on("t", "m::f", 1), 1);
}

TEST(the_built_in_targets_differ_as_documented) {
    load("m", "import numpy as np\n"
              "def wraps(x): return np.int64(x) * np.int64(x)\n"
              "def infinite(x): return int(np.float64(x) * 1e308 > 0)\n"
              "def at(a, i): return a[i]\n");
    ck_assert_int_eq(call("m::wraps", INT64_C(1) << 32), 0);
    ASSERT_ERROR(try_call_on("checked", "m::wraps", INT64_C(1) << 32), JIBE_ERROR_OVERFLOW, "m:2:");
    ck_assert_int_eq(call("m::infinite", 10), 1);
    ASSERT_ERROR(try_call_on("checked", "m::infinite", 10), JIBE_ERROR_FLOATING_POINT, "m:3:");
    ASSERT_ERROR(try_call_on("generic", "m::wraps", 1), JIBE_ERROR_TARGET, "only holds overloads");

    /* The view is shorter than its memory, so the unchecked read is sound. */
    jibe_array array;
    jibe_value result;
    ASSERT_OK(jibe_array_init(&array, (int64_t[]){5, 6}, JIBE_I64, 1, (int64_t[]){1}, NULL, 0));
    jibe_value args[] = {jibe_array_value(&array), jibe_int(1)};
    ASSERT_ERROR(jibe_call(op_named("m::at"), args, 2, &result), JIBE_ERROR_INDEX, "m:4:");
    ASSERT_OK(jibe_set_default_target(target_named("fast"), JIBE_FOR_THREAD));
    ck_assert_int_eq(call_op(op_named("m::at"), args, 2), 6);
}

/* No CPU has both AMD's SSE4a and Intel's AVX512-FP16. */
TEST(code_that_this_machine_cannot_run_is_shown_but_not_run) {
    load("m", axpy);
    load("n", "def f(x): return x\n");
    ASSERT_OK(jibe_register_target(
        &(jibe_target_spec){.name = "t", .features = "+sse4a,+avx512fp16"}, NULL));
    ck_assert(!jibe_target_get_info(target_named("t"))->runs_here);
    ASSERT_ERROR(try_call_on("t", "n::f", 1), JIBE_ERROR_TARGET,
                 "cannot run code for target 't': it lacks");
    jibe_text_free(assembly_on("t"));
}

TEST(a_scope_comes_before_the_thread_s_default_and_that_before_the_process_s) {
    unsetenv("JIBE_TARGET");
    ASSERT_CURRENT("cpu");
    ASSERT_OK(jibe_set_default_target(target_named("fast"), JIBE_FOR_PROCESS));
    ASSERT_CURRENT("fast");
    ASSERT_OK(jibe_set_default_target(target_named("checked"), JIBE_FOR_THREAD));
    ASSERT_CURRENT("checked");
    jibe_scope scope;
    ASSERT_OK(jibe_scope_enter(&scope, target_named("custom_cpu")));
    ASSERT_CURRENT("custom_cpu");
    on_another_thread(expect_current, "fast");
    ASSERT_OK(jibe_scope_exit(&scope));
}

TEST(the_environment_sets_the_process_s_default) {
    setenv("JIBE_TARGET", "custom_cpu", 1);
    ASSERT_CURRENT("custom_cpu");
}

TEST(an_unknown_name_warns_once_in_the_environment_and_is_an_error_elsewhere) {
    setenv("JIBE_TARGET", "gpu", 1);
    ck_assert_ptr_nonnull(freopen(scratch_path("warnings"), "w+", stderr));
    ASSERT_CURRENT("cpu");
    on_another_thread(expect_current, "cpu");
    char line[512];
    ck_assert_int_eq(fseek(stderr, 0, SEEK_SET), 0);
    ck_assert_ptr_nonnull(fgets(line, sizeof line, stderr));
    ASSERT_CONTAINS(line, "unknown target 'gpu'; the targets are generic, cpu, fast");
    ck_assert_ptr_null(fgets(line, sizeof line, stderr));
    jibe_target *target;
    ASSERT_ERROR(jibe_target_find("gpu", &target), JIBE_ERROR_TARGET, "x86-64-v4, custom_cpu");
}

static void *set_process_default(void *name) {
    ASSERT_OK(jibe_set_default_target(target_named(name), JIBE_FOR_PROCESS));
    return NULL;
}

TEST(a_thread_follows_the_process_until_it_has_its_own_default) {
    ASSERT_CURRENT("cpu");
    on_another_thread(set_process_default, "fast");
    ASSERT_CURRENT("fast");
    ASSERT_OK(jibe_set_default_target(target_named("checked"), JIBE_FOR_THREAD));
    on_another_thread(set_process_default, "cpu");
    ASSERT_CURRENT("checked");
    set_process_default("fast");
    on_another_thread(set_process_default, "custom_cpu");
    ASSERT_CURRENT("custom_cpu");
}

TEST(a_scoped_default_restores_exactly_what_it_changed) {
    jibe_scope scope;
    ASSERT_OK(jibe_scope_enter_default(&scope, target_named("checked"), JIBE_FOR_THREAD));
    on_another_thread(set_process_default, "fast");
    ASSERT_CURRENT("checked");
    ASSERT_OK(jibe_scope_exit(&scope));
    ASSERT_CURRENT("fast");

    ASSERT_OK(jibe_set_default_target(target_named("checked"), JIBE_FOR_THREAD));
    ASSERT_OK(jibe_scope_enter_default(&scope, target_named("cpu"), JIBE_FOR_PROCESS));
    ASSERT_CURRENT("cpu");
    on_another_thread(expect_current, "cpu");
    ASSERT_OK(jibe_scope_exit(&scope));
    ASSERT_CURRENT("checked");
    on_another_thread(expect_current, "fast");
}

static void *fail_to_leave(void *scope) {
    ASSERT_ERROR(jibe_scope_exit(scope), JIBE_ERROR_RUNTIME, "another thread");
    return NULL;
}

TEST(scopes_nest_and_are_left_in_order_by_their_own_thread) {
    jibe_scope outer, inner;
    ASSERT_OK(jibe_scope_enter(&outer, target_named("fast")));
    ASSERT_OK(jibe_scope_enter(&inner, target_named("checked")));
    ASSERT_ERROR(jibe_scope_enter(&inner, target_named("cpu")), JIBE_ERROR_RUNTIME, "open already");
    ASSERT_ERROR(jibe_scope_exit(&outer), JIBE_ERROR_RUNTIME, "out of order");
    on_another_thread(fail_to_leave, &inner);
    ASSERT_ERROR(try_call("absent::f", 0), JIBE_ERROR_NOT_IMPLEMENTED, "absent::f");
    ASSERT_CURRENT("checked");
    ASSERT_OK(jibe_scope_exit(&inner));
    ASSERT_ERROR(jibe_scope_exit(&inner), JIBE_ERROR_RUNTIME, "not open");
    ASSERT_OK(jibe_set_default_target(target_named("custom_cpu"), JIBE_FOR_THREAD));
    ASSERT_CURRENT("fast");
    ASSERT_OK(jibe_scope_exit(&outer));
    ASSERT_CURRENT("custom_cpu");
}

static void *enter_and_leave_later(void *registration) {
    ASSERT_OK(
        jibe_register_default_target(target_named("checked"), JIBE_FOR_PROCESS, registration));
    return NULL;
}

TEST(a_process_default_may_end_before_a_later_one_of_another_thread) {
    jibe_scope first;
    jibe_registration *second;
    ASSERT_OK(jibe_scope_enter_default(&first, target_named("fast"), JIBE_FOR_PROCESS));
    on_another_thread(enter_and_leave_later, (void *)&second);
    ASSERT_OK(jibe_scope_exit(&first));
    ASSERT_CURRENT("checked");
    jibe_registration_release(second);
    ASSERT_CURRENT("cpu");
}

static void *release_default(void *registration) {
    ASSERT_OK(jibe_set_default_target(target_named("custom_cpu"), JIBE_FOR_THREAD));
    jibe_registration_release(registration);
    ASSERT_CURRENT("custom_cpu");
    return NULL;
}

TEST(a_threads_defaults_end_in_any_order_and_on_any_thread) {
    jibe_registration *first, *second;
    ASSERT_OK(jibe_register_default_target(target_named("fast"), JIBE_FOR_THREAD, &first));
    ASSERT_OK(jibe_register_default_target(target_named("checked"), JIBE_FOR_THREAD, &second));
    jibe_registration_release(first);
    ASSERT_CURRENT("checked");
    on_another_thread(release_default, second);
    ASSERT_CURRENT("cpu");
}

TEST(a_refused_default_opens_no_scope) {
    jibe_scope outer, refused;
    ASSERT_OK(jibe_scope_enter(&outer, target_named("fast")));
    ASSERT_ERROR(jibe_scope_enter_default(&refused, NULL, JIBE_FOR_PROCESS), JIBE_ERROR_VALUE,
                 "NULL");
    ASSERT_OK(jibe_scope_exit(&outer));
}

TEST(a_target_is_loaded_once_when_first_named) {
    jibe_target *target;
    load("m", "import jibe\ndef f(x): return 1\n@jibe.overload(f, target='custom_cpu')\ndef g(x): "
              "return 2\n");
    ck_assert_int_eq(call("m::f", 0), 1);
    ck_assert(!jibe_op_is_registered("custom_cpu::accumulators"));
    ck_assert_ptr_eq(target_named("custom_cpu"), target_named("custom_cpu"));
    ck_assert(jibe_op_is_registered("custom_cpu::accumulators"));

    ASSERT_ERROR(jibe_target_find("far", &target), JIBE_ERROR_TARGET, "unknown");
    setenv("JIBE_PLUGIN_PATH", "/nonexistent::" BUILD_DIR "/tests/dispatch", 1);
    ASSERT_LIST(jibe_list_targets(&list), "('generic', 'cpu', 'fast', 'checked', 'x86-64-v2', "
                                          "'x86-64-v3', 'x86-64-v4', 'custom_cpu', 'far')");
    ck_assert_int_eq(call_on("far", "m::f", 0), 2);
}

TEST(a_handle_follows_a_switch) {
    jibe_op *accumulators = op_named("custom_cpu::accumulators");
    jibe_target *custom = target_named("custom_cpu");
    ck_assert_int_eq(call_op(accumulators, NULL, 0), 1);
    ASSERT_OK(jibe_set_default_target(custom, JIBE_FOR_PROCESS));
    ck_assert_int_eq(call_op(accumulators, NULL, 0), 16);
}

TEST(a_target_lists_its_operators_and_attributes) {
    jibe_target *custom = target_named("custom_cpu");
    ASSERT_LIST(jibe_list_target_ops(custom, false, &list),
                "('custom_cpu::accumulators', 'std::dot')");
    ASSERT_OK(
        jibe_register_target(&(jibe_target_spec){.name = "t",
                                                 .parent = "custom_cpu",
                                                 .cpu = "haswell",
                                                 .version = "7",
                                                 .options = &(jibe_option){"fastmath", "true"},
                                                 .option_count = 1},
                             NULL));
    jibe_target *child = target_named("t");
    ASSERT_LIST(jibe_list_target_ops(child, false, &list), "()");
    jibe_value inherited;
    ASSERT_OK(jibe_list_target_ops(child, true, &inherited));
    ck_assert_uint_ge(inherited.count, 2);
    jibe_value_release(&inherited);

    const jibe_target_info *info = jibe_target_get_info(child);
    ck_assert_ptr_eq(info->parent, custom);
    ck_assert_int_eq(info->vector_bits, 256);
    ck_assert_str_eq(info->version, "7");
    ck_assert(info->dtypes >> JIBE_C128 & 1);
    ck_assert_str_eq(jibe_target_option(child, "vendor"), "example");
    ck_assert_str_eq(jibe_target_option(child, "fastmath"), "true");
    ck_assert_str_eq(jibe_target_option(custom, "fastmath"), "false");
    ck_assert_ptr_null(jibe_target_option(custom, "absent"));
}

TEST(custom_cpu_has_a_native_dot_product) {
    enum { LENGTH = 5003 };
    static double data[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        data[i] = i;
    }
    jibe_array whole, shorter;
    jibe_value result;
    ASSERT_OK(jibe_array_init(&whole, data, JIBE_F64, 1, (int64_t[]){LENGTH}, NULL, 0));
    ASSERT_OK(jibe_array_init(&shorter, data, JIBE_F64, 1, (int64_t[]){3}, NULL, 0));
    ASSERT_OK(jibe_set_default_target(target_named("custom_cpu"), JIBE_FOR_THREAD));
    jibe_op *dot = op_named("std::dot");
    ASSERT_OK(jibe_call(dot, ARGS(jibe_array_value(&whole), jibe_array_value(&whole)), &result));
    ck_assert_double_eq(result.as.f64, (LENGTH - 1.0) * LENGTH * (2.0 * LENGTH - 1) / 6);
    ASSERT_ERROR(
        jibe_call(dot, ARGS(jibe_array_value(&whole), jibe_array_value(&shorter)), &result),
        JIBE_ERROR_VALUE, "not aligned");
}
