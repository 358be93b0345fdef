#include "tests/dispatch/helpers.h"

#include <string.h>

#include <pthread.h>

jibe_module *load(const char *name, const char *source) {
    jibe_module *module;
    const jibe_module_options options = {.name = name, .trusted = true};
    ASSERT_OK(jibe_module_from_text(source, strlen(source), &options, &module));
    return module;
}

jibe_op *op_named(const char *name) {
    jibe_op *op;
    ASSERT_OK(jibe_op_find(name, &op));
    return op;
}

jibe_op *op_in(jibe_module *module, const char *name) {
    jibe_op *op;
    ASSERT_OK(jibe_module_find(module, name, &op));
    return op;
}

jibe_target *target_named(const char *name) {
    jibe_target *target;
    ASSERT_OK(jibe_target_find(name, &target));
    return target;
}

int64_t call_op(jibe_op *op, const jibe_value *args, size_t count) {
    jibe_value result;
    ASSERT_OK(jibe_call(op, args, count, &result));
    ck_assert(result.kind == JIBE_PY_INT || result.kind == JIBE_I64);
    return result.as.i64;
}

int64_t call(const char *name, int64_t argument) {
    return call_op(op_named(name), ARGS(jibe_int(argument)));
}

int64_t call_on(const char *target, const char *name, int64_t argument) {
    jibe_scope scope;
    ASSERT_OK(jibe_scope_enter(&scope, target_named(target)));
    int64_t result = call(name, argument);
    ASSERT_OK(jibe_scope_exit(&scope));
    return result;
}

jibe_error *try_call(const char *name, int64_t argument) {
    jibe_value result = jibe_none();
    jibe_error *error = jibe_call(op_named(name), ARGS(jibe_int(argument)), &result);
    jibe_value_release(&result);
    return error;
}

jibe_error *try_call_on(const char *target, const char *name, int64_t argument) {
    jibe_scope scope;
    ASSERT_OK(jibe_scope_enter(&scope, target_named(target)));
    jibe_error *error = try_call(name, argument);
    ASSERT_OK(jibe_scope_exit(&scope));
    return error;
}

static jibe_error *give(void *context, const jibe_value *args, size_t count, jibe_value *result) {
    (void)args;
    (void)count;
    constant *given = context;
    given->calls++;
    *result = jibe_int(given->value);
    return NULL;
}

static jibe_error *give_to_call(void *context, const jibe_invocation *call, jibe_value *result) {
    return give(context, call->args, call->count, result);
}

static void count_release(void *context) {
    ((constant *)context)->releases++;
}

jibe_callback callback_giving(constant *given) {
    return (jibe_callback){.function = give_to_call, .context = given, .release = count_release};
}

jibe_native native_giving(const char *parameters, constant *given) {
    return (jibe_native){parameters, "int", give, given, count_release, false};
}

size_t count_signatures(jibe_op *op) {
    jibe_value signatures;
    ASSERT_OK(jibe_list_signatures(op, &signatures));
    size_t count = signatures.count;
    jibe_value_release(&signatures);
    return count;
}

void on_another_thread(void *(*work)(void *), void *argument) {
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, work, argument), 0);
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
}
