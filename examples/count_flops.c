/* A mode that counts floating-point operations from the shapes of the arguments. It observes nested
 * calls too, so it finds the operators that it knows inside kernels that it does not. */
#include "must.h"

#include <inttypes.h>
#include <string.h>

static const char kernels[] =
    "def axpy(alpha, x, y):\n"
    "    for i in range(len(x)):\n"
    "        y[i] += alpha * x[i]\n"
    "def dot(x, y):\n"
    "    total = 0.0\n"
    "    for i in range(len(x)):\n"
    "        total += x[i] * y[i]\n"
    "    return total\n"
    "def remove_component(x, direction):\n"
    "    axpy(-dot(x, direction) / dot(direction, direction), direction, x)\n";

/* The operators that have a cost: so many operations for each element of one argument. */
static const struct cost {
    const char *name;
    size_t argument;
    int per_element;
} costs[] = {
    {"blas::axpy", 1, 2},
    {"blas::dot", 0, 2},
};

enum { COST_COUNT = sizeof costs / sizeof *costs };

/* The mode's state is a total for each row of `costs`. */
static jibe_error *count_call(void *state, const jibe_invocation *call, const jibe_frame *where) {
    (void)where;
    int64_t *totals = state;
    for (size_t i = 0; i < COST_COUNT; i++) {
        const struct cost *cost = &costs[i];
        if (strcmp(jibe_op_name(call->op), cost->name) == 0 && cost->argument < call->count &&
            call->args[cost->argument].kind == JIBE_ARRAY) {
            totals[i] += cost->per_element * jibe_array_size(call->args[cost->argument].as.array);
        }
    }
    return NULL;
}

/* The host's own calls come here, and are passed on to the mode beneath or to the kernel. */
static jibe_error *count_and_forward(void *state, const jibe_invocation *call, jibe_value *result) {
    jibe_error *error = count_call(state, call, NULL);
    return error ? error : jibe_forward(call, result);
}

enum { LENGTH = 1000 };

int main(void) {
    jibe_module *module;
    jibe_op *remove_component, *dot;
    must(jibe_module_from_source("blas", kernels, &module));
    must(jibe_op_find("blas::remove_component", &remove_component));
    must(jibe_op_find("blas::dot", &dot));

    static double data[2][LENGTH];
    jibe_array arrays[2];
    jibe_value args[2], result;
    for (int row = 0; row < 2; row++) {
        for (int i = 0; i < LENGTH; i++) {
            data[row][i] = row ? 1 : i;
        }
        must(jibe_array_init(&arrays[row], data[row], JIBE_F64, 1, (int64_t[]){LENGTH}, NULL, 0));
        args[row] = jibe_array_value(&arrays[row]);
    }

    int64_t totals[COST_COUNT] = {0};
    const jibe_mode counting = {
        .handler = count_and_forward, .state = totals, .enter_nested = count_call};
    jibe_mode_scope scope;
    must(jibe_mode_push(NULL, &scope, &counting));
    must(jibe_call(remove_component, args, 2, &result));
    must(jibe_call(dot, args, 2, &result));
    must(jibe_mode_exit(&scope));

    printf("what is left along the direction: %g\n", result.as.f64);
    for (size_t i = 0; i < COST_COUNT; i++) {
        printf("%s: %" PRId64 " operations\n", costs[i].name, totals[i]);
    }
    jibe_module_free(module);
    return 0;
}
