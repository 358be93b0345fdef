/* Failing each allocation in turn gives a memory error, leaks nothing, and leaves Jibe in working
 * order. Between them, the scenarios use all of the API that allocates. */
#include "jit/support/error.h"
#include "jit/support/memory.h"
#include "tests/harness.h"
#include "tests/memory/sweep.h"

#include <jibe/jibe.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Whatever a scenario has made so far. */
typedef struct made {
    jibe_module *module;
    jibe_registration *registrations[6];
    jibe_retarget *retarget;
    jibe_function *function;
    jibe_mode *modes[4];
    jibe_value values[6];
    char *texts[JIBE_STAGE_PASSES + 1];
} made;

static void free_made(made *things) {
    jibe_module_free(things->module);
    jibe_retarget_free(things->retarget);
    jibe_function_free(things->function);
    for (size_t i = 0; i < COUNT_OF(things->texts); i++) {
        jibe_text_free(things->texts[i]);
    }
    for (size_t i = 0; i < COUNT_OF(things->registrations); i++) {
        jibe_registration_release(things->registrations[i]);
    }
    for (size_t i = 0; i < COUNT_OF(things->modes); i++) {
        jibe_mode_free(things->modes[i]);
    }
    for (size_t i = 0; i < COUNT_OF(things->values); i++) {
        jibe_value_release(&things->values[i]);
    }
}

static jibe_error *native(void *context, const jibe_value *args, size_t count, jibe_value *result) {
    (void)context;
    (void)count;
    *result = args[0];
    return NULL;
}

static jibe_error *handler(void *context, const jibe_invocation *call, jibe_value *result) {
    return native(context, call->args, call->count, result);
}

static jibe_error *resolve_import(void *context, const char *module, jibe_value *source) {
    (void)context;
    jibe_value text = jibe_string("def inner(x): return x\n");
    return strcmp(module, "library") == 0 ? jibe_value_copy(&text, source) : NULL;
}

static jibe_error *load(made *things) {
    static const char source[] = "import jibe, library\n"
                                 "def f(x): ...\n"
                                 "@jibe.overload(f, target='cpu')\n"
                                 "def g(x: int): return library.inner(same(x))\n";
    const jibe_module_options options = {
        .name = "m",
        .constants = &(jibe_named_constant){"NAME", jibe_string("text")},
        .constant_count = 1,
        .natives = &(jibe_named_native){"same",
                                        {.parameters = "int", .result = "int", .function = native}},
        .native_count = 1,
        .resolve_import = resolve_import,
    };
    return jibe_module_from_text(source, sizeof source - 1, &options, &things->module);
}

static jibe_error *expect_seven(const jibe_context *context, jibe_op *op) {
    jibe_value argument = jibe_int(7), result;
    TRY(jibe_call_in(context, op, &argument, 1, NULL, &result));
    ck_assert_int_eq(result.as.i64, 7);
    return NULL;
}

static jibe_error *registering(made *things) {
    static const jibe_class of_class = {.name = "Class"};
    const jibe_callback callback = {.function = handler};
    jibe_op *op;
    TRY(load(things));
    TRY(jibe_op_find("m::f", &op));
    TRY(jibe_register_fake(op, &callback, &things->registrations[0]));
    TRY(jibe_register_wrapper(&of_class, &callback, &things->registrations[4]));
    TRY(jibe_register_native(
        op, "cpu",
        &(jibe_native){.parameters = "(f64, i8[:], P(x='a'), {y: f32}[:] on cuda)",
                       .result = "f64",
                       .function = native},
        &things->registrations[5]));
    TRY(jibe_register_host_function(op, NULL, &callback, &things->registrations[1]));
    TRY(jibe_register_rule(op, &of_class, &callback, &things->registrations[2]));
    TRY(jibe_register_overload(op, "fast", op, &things->registrations[3]));
    TRY(jibe_list_targets(&things->values[0]));
    TRY(jibe_list_overloads(op, &things->values[1]));
    TRY(jibe_op_describe(op, &things->values[3]));
    return jibe_list_signatures(op, &things->values[2]);
}

static jibe_error *choose(void *op, const jibe_typed_call *call, jibe_choice *choice) {
    (void)call;
    choice->op = op;
    return NULL;
}

static void drop_error(void *context, jibe_error *error) {
    (void)context;
    jibe_error_free(error);
}

static jibe_error *choosing_foreign_code(made *things) {
    static const jibe_foreign text = {.parameters = "int",
                                      .result = "int",
                                      .llvm_text = "define i64 @f(i64 %x) { ret i64 %x }",
                                      .llvm_name = "f"};
    jibe_op *op, *foreign;
    TRY(load(things));
    TRY(jibe_module_find(things->module, "f", &op));
    TRY(jibe_module_find(things->module, "g", &foreign));
    TRY(jibe_register_foreign(foreign, "cpu", &text, &things->registrations[0]));
    TRY(jibe_register_chooser(op, NULL, &(jibe_chooser){.function = choose, .context = foreign},
                              &things->registrations[1]));
    TRY(jibe_function_new_plain(NULL, op, "int", "int", drop_error, NULL, &things->function));
    return expect_seven(NULL, op);
}

static jibe_error *calling_in_a_scope(made *things) {
    jibe_context context = {0};
    jibe_scope scope;
    jibe_target *target;
    jibe_op *op;
    TRY(load(things));
    TRY(jibe_module_find(things->module, "f", &op));
    TRY(jibe_target_find("checked", &target));
    TRY(jibe_retarget_new(target, NULL, &things->retarget));
    TRY(jibe_scope_enter_in(&context, &scope, things->retarget));
    TRY(expect_seven(&context, op));
    TRY(expect_seven(&context, op));
    return jibe_list_signatures(op, &things->values[0]);
}

static jibe_error *making_a_function(made *things) {
    jibe_op *op;
    TRY(load(things));
    TRY(jibe_op_find("m::f", &op));
    return jibe_function_new(NULL, op, "int", NULL, &things->function);
}

static void ignore_line(void *context, const char *line) {
    (void)context;
    (void)line;
}

static jibe_error *observing(made *things) {
    jibe_context context = {0};
    jibe_mode_scope scopes[2];
    jibe_op *op;
    TRY(load(things));
    TRY(jibe_op_find("m::f", &op));
    TRY(jibe_trace_mode_new(ignore_line, NULL, &things->modes[0]));
    TRY(jibe_profile_mode_new(&things->modes[1]));
    TRY(jibe_mode_push(&context, &scopes[0], things->modes[0]));
    TRY(jibe_mode_push(&context, &scopes[1], things->modes[1]));
    TRY(expect_seven(&context, op));
    TRY(jibe_profile_table(things->modes[1], &things->texts[0]));
    return jibe_profile_json(things->modes[1], &things->texts[1]);
}

static jibe_error *mapping_a_formula(made *things) {
    double data[] = {1, 2};
    jibe_array array;
    jibe_dtype dtype;
    jibe_op *op;
    TRY(jibe_module_from_formula("2 * x", (const char *[]){"x"}, 1, NULL, &things->module));
    TRY(jibe_module_find(things->module, "formula", &op));
    TRY(jibe_map_result_dtype(NULL, op, (jibe_kind[]){JIBE_F64}, 1, &dtype));
    TRY(jibe_array_init(&array, data, dtype, 1, (int64_t[]){2}, NULL, 0));
    jibe_value column = jibe_array_value(&array);
    TRY(jibe_map(NULL, op, &(jibe_mapping){.columns = &column, .column_count = 1, .out = &array},
                 NULL));
    ck_assert_double_eq(data[1], 4);
    return NULL;
}

/* A target is never freed, so this one is registered only until that succeeds. */
static jibe_error *adding_a_target(made *things) {
    static bool is_added;
    const jibe_target_spec spec = {.name = "t",
                                   .features = "-avx",
                                   .passes = "mem2reg",
                                   .options = &(jibe_option){"colour", "red"},
                                   .option_count = 1};
    jibe_target *target;
    TRY(is_added ? NULL : jibe_register_target(&spec, NULL));
    is_added = true;
    TRY(jibe_target_find("t", &target));
    return jibe_list_targets(&things->values[0]);
}

static jibe_error *expect_value(const jibe_value *value, const char *literal) {
    char *printed;
    TRY(jibe_value_format(value, &printed));
    ck_assert_str_eq(printed, literal);
    jibe_text_free(printed);
    return NULL;
}

/* The result goes in the first of the values. */
static jibe_error *call_f(made *things, jibe_value argument) {
    jibe_op *op;
    jibe_value_release(&things->values[0]);
    TRY(jibe_module_find(things->module, "f", &op));
    return jibe_call(op, &argument, 1, &things->values[0]);
}

static jibe_error *expect_of(made *things, const char *source, const char *literal) {
    TRY(jibe_module_from_source("m", source, &things->module));
    TRY(call_f(things, jibe_int(3)));
    return expect_value(&things->values[0], literal);
}

static jibe_error *building(made *things) {
    jibe_builder *b;
    TRY(jibe_builder_new("built.c", &b));
    jibe_build_import(b, "math.sqrt", "sqrt");
    jibe_build_constant(b, "BIG", jibe_expr_digits(b, "ffffffffffffffffff", 16));
    jibe_build_def(b, "f");
    jibe_build_docstring(b, "Sums roots.");
    jibe_build_option(b, "fastmath", jibe_expr_bool(b, true));
    jibe_expr *n = jibe_build_parameter(b, "n"), *sum = jibe_expr_name(b, "sum");
    jibe_build_assign(b, sum, jibe_expr_parse(b, "BIG // BIG"));
    jibe_build_for(b, jibe_expr_name(b, "i"),
                   jibe_expr_call(b, jibe_expr_name(b, "range"), JIBE_EXPRS(n)));
    jibe_build_augment(b, sum, JIBE_ADD, jibe_expr_parse(b, "sqrt(i * i)"));
    jibe_build_end(b);
    jibe_build_return(b, jibe_expr_tuple(b, JIBE_EXPRS(sum, jibe_expr_string(b, "done"))));
    jibe_build_end(b);
    TRY(jibe_module_from_builder(b, NULL, &things->module));
    TRY(jibe_module_list(things->module, &things->values[1]));
    TRY(call_f(things, jibe_int(3)));
    return expect_value(&things->values[0], "(4.0, 'done')");
}

static jibe_error *importing_files(made *things) {
    static const char *folder;
    if (!folder) {
        scratch_file("m.py",
                     "from near import twice\nimport far\ndef f(x): return twice(x) + far.ONE\n");
        scratch_file("near.py", "import m\ndef twice(x): return 2 * x\n");
        scratch_file("far.py", "ONE = 1\n");
        folder = scratch_path("");
    }
    TRY(jibe_import_module("m", folder, &things->module));
    TRY(call_f(things, jibe_int(3)));
    return expect_value(&things->values[0], "7");
}

static jibe_error *replacing(made *things) {
    static const char source[] = "def f(x): return x + 1\n";
    jibe_module *old;
    TRY(jibe_module_from_source("m", "def f(x): return x\n", &old));
    jibe_error *error = jibe_module_from_text(source, sizeof source - 1,
                                              &(jibe_module_options){.name = "m", .replace = true},
                                              &things->module);
    ck_assert(jibe_op_is_registered("m::f"));
    jibe_module_free(old);
    return error;
}

static jibe_error *making_arrays(made *things) {
    return expect_of(things,
                     "import numpy as np\n"
                     "def grow(a, n): return a if n == 0 else grow(np.cumsum(a), n - 1)\n"
                     "def f(n):\n"
                     "    a = grow(np.ones(n), 2)\n"
                     "    a[1:] = a[:-1]\n"
                     "    return np.sort(-a), a[a > 1]\n",
                     "([-3.0, -1.0, -1.0], [3.0])");
}

/* An error is held and raised again, a generator is resumed, and a variable is boxed. */
static jibe_error *catching(made *things) {
    return expect_of(things,
                     "def f(n):\n"
                     "    calls = 0\n"
                     "    def down(k):\n"
                     "        nonlocal calls\n"
                     "        calls += 1\n"
                     "        try:\n"
                     "            if k == 0: raise ValueError(f'{calls:02}')\n"
                     "            down(k - 1)\n"
                     "        finally: calls += 1\n"
                     "    try: down(n)\n"
                     "    except ValueError as error: digits = iter(str(error))\n"
                     "    return calls, next(digits), next(digits)\n",
                     "(8, '0', '4')");
}

static jibe_error *solving(made *things) {
    return expect_of(things,
                     "import numpy as np\n"
                     "def f(n): return np.linalg.solve(2 * np.eye(4 * n), np.ones(4 * n))[0]\n",
                     "0.5");
}

/* The first call may be cut short between two changes to the table, and the second must not tell.
 */
static jibe_error *computing_constants(made *things) {
    TRY(jibe_module_from_source("m",
                                "import numpy as np\n"
                                "TABLE = np.zeros(2)\n"
                                "def bump(n):\n"
                                "    TABLE[0] += 1\n"
                                "    return np.zeros(n)\n"
                                "_ = bump(1000)\n"
                                "def f(n): return TABLE[0]\n",
                                &things->module));
    jibe_error_free(call_f(things, jibe_int(3)));
    TRY(call_f(things, jibe_int(3)));
    return expect_value(&things->values[0], "1.0");
}

/* Passes a memory error on, and checks any other. */
static jibe_error *expect_error(jibe_error *error, jibe_error_kind kind) {
    ck_assert_ptr_nonnull(error);
    if (jibe_error_get_kind(error) == JIBE_ERROR_MEMORY) {
        return error;
    }
    ASSERT_ERROR(error, kind, "");
    return NULL;
}

static jibe_error *failing(made *things) {
    jibe_target *target;
    TRY(expect_error(jibe_module_from_source("m", "def f(:\n", &things->module),
                     JIBE_ERROR_SYNTAX));
    TRY(expect_error(jibe_target_find("absent", &target), JIBE_ERROR_TARGET));
    TRY(jibe_module_from_source("m",
                                "def g(x): return (1, 2)[x]\n"
                                "def f(x):\n"
                                "    assert x != 0, f'{x} is zero'\n"
                                "    return g(x)\n",
                                &things->module));
    TRY(expect_error(call_f(things, jibe_float(1)), JIBE_ERROR_TYPING));
    TRY(expect_error(call_f(things, jibe_int(0)), JIBE_ERROR_ASSERTION));
    return expect_error(call_f(things, jibe_int(2)), JIBE_ERROR_INDEX);
}

static jibe_error *passing_long_arguments(made *things) {
    char word[2000] = {0};
    memset(word, 'x', sizeof word - 1);
    jibe_value items[] = {jibe_string(word), jibe_int(2)}, argument = jibe_tuple(items, 2);
    argument.as.tuple.fields = &(jibe_fields){"Pair", (const char *[]){"word", "count"}};
    TRY(jibe_module_from_source("m", "def f(pair): return (1,) * pair.count\n", &things->module));
    TRY(jibe_value_copy(&argument, &things->values[1]));
    TRY(jibe_value_format_type(&argument, &things->texts[0]));
    TRY(call_f(things, argument));
    TRY(call_f(things, argument));
    return expect_value(&things->values[0], "(1, 1)");
}

static jibe_error *passing_containers(made *things) {
    jibe_container *made_one;
    jibe_value words[] = {jibe_string("één"), jibe_string("two")};
    TRY(jibe_container_from_values(JIBE_CONTAINER_LIST, words, 2, 0, &made_one));
    things->values[1] = jibe_container_value(made_one);
    TRY(jibe_container_new("dict", &made_one));
    things->values[2] = jibe_container_value(made_one);
    TRY(jibe_container_set(made_one, words[0], things->values[1]));
    TRY(jibe_container_splice(things->values[1].as.container, 1, 1, words, 2));
    double data[] = {1, 2};
    jibe_array lent;
    TRY(jibe_array_init(&lent, data, JIBE_F64, 1, (int64_t[]){2}, NULL, 0));
    TRY(jibe_container_new("list", &made_one));
    things->values[3] = jibe_container_value(made_one);
    TRY(jibe_module_from_source("m",
                                "def f(args):\n"
                                "    table, arrays, a, key = args\n"
                                "    arrays.append(a)\n"
                                "    return table[key], arrays\n",
                                &things->module));
    jibe_value args[] = {things->values[2], things->values[3], jibe_array_value(&lent), words[0]};
    TRY(call_f(things, jibe_tuple(args, 4)));
    data[0] = 0;
    return expect_value(&things->values[0], "(['één', 'één', 'two'], [[1.0, 2.0]])");
}

static jibe_error *showing(made *things) {
    jibe_op *op;
    TRY(load(things));
    TRY(jibe_op_find("m::f", &op));
    for (jibe_stage stage = JIBE_STAGE_IR; stage <= JIBE_STAGE_PASSES; stage++) {
        TRY(jibe_show(NULL, op, "int", stage, &things->texts[stage]));
    }
    ASSERT_CONTAINS(things->texts[JIBE_STAGE_LLVM], "}\n");
    return NULL;
}

static jibe_error *running_on_shapes(made *things) {
    jibe_context context = {0};
    jibe_mode_scope scopes[2];
    jibe_array *array;
    jibe_op *op;
    TRY(jibe_module_from_source("m", "def f(a): return a[1:]\n", &things->module));
    TRY(jibe_op_find("m::f", &op));
    TRY(jibe_array_fake(JIBE_F32, 1, (int64_t[]){4}, NULL, &array));
    things->values[0] = jibe_array_value(array);
    TRY(jibe_array_new(JIBE_F32, 1, (int64_t[]){4}, &array));
    things->values[1] = jibe_array_value(array);
    TRY(jibe_fake_mode_new(&things->modes[0]));
    TRY(jibe_passthrough_mode_new(&things->modes[1]));
    TRY(jibe_mode_push(&context, &scopes[0], things->modes[0]));
    TRY(jibe_mode_push(&context, &scopes[1], things->modes[1]));
    TRY(jibe_call_in(&context, op, &things->values[0], 1, (const char *[]){"a"},
                     &things->values[2]));
    ck_assert_int_eq(things->values[2].as.array->shape[0], 3);
    TRY(jibe_check_fake(op, &things->values[1], 1, NULL, &things->values[3]));
    return expect_value(&things->values[3], "()");
}

static jibe_error *exchanging(made *things) {
    static double data[] = {1, 2};
    struct DLManagedTensorVersioned *tensor;
    struct DLManagedTensor *legacy;
    jibe_array *array;
    TRY(jibe_array_wrap(data, JIBE_F64, 1, (int64_t[]){2}, NULL, &array));
    things->values[0] = jibe_array_value(array);
    TRY(jibe_array_to_dlpack(array, &tensor));
    jibe_error *error = jibe_array_from_dlpack(tensor, &array);
    jibe_dlpack_free(error ? tensor : NULL);
    TRY(error);
    things->values[1] = jibe_array_value(array);
    TRY(jibe_array_to_dlpack_legacy(array, &legacy));
    error = jibe_array_from_dlpack_legacy(legacy, &array);
    jibe_dlpack_free_legacy(error ? legacy : NULL);
    TRY(error);
    things->values[2] = jibe_array_value(array);
    return expect_value(&things->values[2], "[1.0, 2.0]");
}

/* A failure to write or read the cache fails no call, so each run begins with it empty. */
static jibe_error *caching(made *things) {
    static const char *folder;
    folder = folder ? folder : scratch_path("cache");
    TRY(jibe_cache_configure(&(jibe_cache_options){JIBE_CACHE_ALL, folder, 0}));
    TRY(jibe_cache_clear());
    TRY(expect_of(things, "def f(x): return x + 1\n", "4"));
    jibe_module_free(things->module);
    things->module = NULL;
    TRY(expect_of(things, "def f(x): return x + 1\n", "4"));
    return jibe_cache_get_info(&(jibe_cache_info){.entries = 0});
}

static jibe_error *listing(made *things) {
    return jibe_list_ops("std::su", &things->values[0]);
}

static jibe_error *loading_a_plugin(made *things) {
    (void)things;
    jibe_error *error = jibe_load_library(BUILD_DIR "/libtest_memory_plugin.so");
    ck_assert(jibe_op_is_registered("plugged::same") == !error);
    ck_assert(jibe_op_is_registered("plugged::seven") == !error);
    return error;
}

static jibe_error *exporting(made *things) {
    static const char *path;
    path = path ? path : scratch_path("built.o");
    jibe_library_function function = {.parameters = "i64"};
    (void)remove(path);
    TRY(jibe_module_from_source("m", "def f(i): return 10 // i\n", &things->module));
    TRY(jibe_module_find(things->module, "f", &function.op));
    TRY(jibe_build_library(
        NULL, &(jibe_library_spec){.path = path, .functions = &function, .function_count = 1}));
    ck_assert_int_eq(access(path, R_OK), 0);
    return NULL;
}

/* `twice` starts as baseline code and is optimised at once, and the other two form a cycle. */
static jibe_error *calling_other_functions(made *things) {
    static const char source[] = "def twice(n):\n"
                                 "    s = 0\n"
                                 "    for i in range(n): s += 2\n"
                                 "    return s\n"
                                 "def odd(n): return even(n - 1) if n else 0\n"
                                 "def even(n): return odd(n - 1) if n else 1\n"
                                 "def f(n): return odd(n) * twice(n << 14) >> 15\n";
    jibe_op *op;
    setenv("JIBE_INLINE", "0", true);
    setenv("JIBE_BASELINE", "1", true);
    TRY(jibe_module_from_source("m", source, &things->module));
    TRY(jibe_module_find(things->module, "f", &op));
    return expect_seven(NULL, op);
}

#define SCENARIO(name) {#name, name}
static const struct scenario {
    const char *name;
    jibe_error *(*run)(made *things);
} scenarios[] = {
    SCENARIO(registering),
    SCENARIO(calling_in_a_scope),
    SCENARIO(making_a_function),
    SCENARIO(observing),
    SCENARIO(mapping_a_formula),
    SCENARIO(adding_a_target),
    SCENARIO(building),
    SCENARIO(importing_files),
    SCENARIO(replacing),
    SCENARIO(making_arrays),
    SCENARIO(solving),
    SCENARIO(computing_constants),
    SCENARIO(failing),
    SCENARIO(passing_long_arguments),
    SCENARIO(showing),
    SCENARIO(running_on_shapes),
    SCENARIO(exchanging),
    SCENARIO(caching),
    SCENARIO(listing),
    SCENARIO(loading_a_plugin),
    SCENARIO(exporting),
    SCENARIO(calling_other_functions),
    SCENARIO(choosing_foreign_code),
    SCENARIO(catching),
    SCENARIO(passing_containers),
};

static jibe_error *run_and_free(void *scenario) {
    made things = {0};
    jibe_error *error = ((const struct scenario *)scenario)->run(&things);
    free_made(&things);
    jibe_collect();
    ck_assert(!jibe_op_is_registered("m::f"));
    return error;
}

TEST_EACH(each_allocation_may_fail, COUNT_OF(scenarios)) {
    long failures = sweep(run_and_free, (void *)&scenarios[row]);
    printf("%s: %ld allocations failed\n", scenarios[row].name, failures);
    ck_assert_int_gt(failures, 5);
}
