/* Short ways to load, find and call, for the dispatcher's suites. Each fails the test on an error,
 * unless it returns one. */
#ifndef TESTS_DISPATCH_HELPERS_H
#define TESTS_DISPATCH_HELPERS_H

#include "tests/harness.h"

#include <jibe/jibe.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Stands for a list of arguments and its count. */
#define ARGS(...) (jibe_value[]){__VA_ARGS__}, COUNT_OF(((jibe_value[]){__VA_ARGS__}))

/* The source is trusted, so it can use other modules. */
jibe_module *load(const char *name, const char *source);
jibe_op *op_named(const char *name);
jibe_op *op_in(jibe_module *module, const char *name);
jibe_target *target_named(const char *name);

/* Gives a result that must be an integer. */
int64_t call_op(jibe_op *op, const jibe_value *args, size_t count);

/* These call an operator with one `int`; the `_on` forms do it in a scope. */
int64_t call(const char *name, int64_t argument);
int64_t call_on(const char *target, const char *name, int64_t argument);
jibe_error *try_call(const char *name, int64_t argument);
jibe_error *try_call_on(const char *target, const char *name, int64_t argument);

/* What a callback or a native gives, and what has happened to it. */
typedef struct constant {
    int64_t value;
    int calls, releases;
} constant;

jibe_callback callback_giving(constant *given);

/* Its result is an `int`. */
jibe_native native_giving(const char *parameters, constant *given);

/* Fails unless `call`, which writes the owned value `list`, gives that literal. */
#define ASSERT_LIST(call, literal)    \
    do {                              \
        jibe_value list;              \
        ASSERT_OK(call);              \
        ASSERT_VALUE(&list, literal); \
        jibe_value_release(&list);    \
    } while (0)

size_t count_signatures(jibe_op *op);

/* Runs `work` on a new thread and waits for it. */
void on_another_thread(void *(*work)(void *), void *argument);

#endif
