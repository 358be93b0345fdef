/* Failing each allocation in turn gives a memory error, and leaves the dispatcher in working order.
 * Under AddressSanitizer this also shows that nothing leaks. */
#include "jit/support/memory.h"
#include "jit/support/error.h"
#include "tests/harness.h"

#include <jibe/jibe.h>

#include <string.h>

/* Whatever a scenario has made so far. */
typedef struct made {
    jibe_module *module;
    jibe_registration *registrations[4];
    jibe_retarget *retarget;
    jibe_function *function;
    jibe_mode *modes[2];
    jibe_value values[3];
    char *text;
} made;

static void free_made(made *things) {
    jibe_module_free(things->module);
    jibe_retarget_free(things->retarget);
    jibe_function_free(things->function);
    jibe_text_free(things->text);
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
    TRY(jibe_register_target(&(jibe_target_spec){.name = "t", .features = "-avx"},
                             &things->registrations[0]));
    TRY(jibe_register_host_function(op, NULL, &callback, &things->registrations[1]));
    TRY(jibe_register_rule(op, &of_class, &callback, &things->registrations[2]));
    TRY(jibe_register_overload(op, "t", op, &things->registrations[3]));
    TRY(jibe_list_targets(&things->values[0]));
    TRY(jibe_list_overloads(op, &things->values[1]));
    return jibe_list_ops("m::", &things->values[2]);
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
    return jibe_profile_json(things->modes[1], &things->text);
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

static jibe_error *(*const scenarios[])(made *) = {registering, calling_in_a_scope,
                                                   making_a_function, observing, mapping_a_formula};

TEST_EACH(each_allocation_may_fail, COUNT_OF(scenarios)) {
    long failures = 0;
    for (bool failed = true; failed; failures += failed) {
        made things = {0};
        memory_fail_after(failures);
        jibe_error *error = scenarios[row](&things);
        failed = memory_stop_failing();
        if (error) {
            ck_assert_msg(failed, "%s", jibe_error_message(error));
            ASSERT_ERROR(error, JIBE_ERROR_MEMORY, "");
        }
        free_made(&things);
        ck_assert(!jibe_op_is_registered("m::f"));
    }
    ck_assert_int_gt(failures, 20);
}
