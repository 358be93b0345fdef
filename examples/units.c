/* A wrapped array that carries physical units. The kernels know nothing of units: a rule for each
 * operator works out the result's, and calls the operator again on the bare arrays. */
#include "must.h"

#include <stdatomic.h>
#include <string.h>

static const char kernels[] = "def add(a, b): return a + b\n"
                              "def divide(a, b): return a / b\n"
                              "def count(a): return len(a)\n";

enum { METRE, KILOGRAM, SECOND, BASE_UNITS };

typedef struct units {
    int powers[BASE_UNITS];
} units;

typedef struct quantity {
    atomic_int references;
    jibe_value magnitude;
    units units;
} quantity;

static void retain_quantity(void *object) {
    ((quantity *)object)->references++;
}

static void release_quantity(void *object) {
    quantity *released = object;
    if (--released->references == 0) {
        jibe_value_release(&released->magnitude);
        free(released);
    }
}

static const jibe_class quantity_class = {"Quantity", NULL, retain_quantity, release_quantity};

/* Takes over `magnitude`, and gives an owned value. */
static jibe_error *wrap(jibe_value magnitude, units given, jibe_value *wrapped) {
    quantity *made = malloc(sizeof *made);
    if (!made) {
        jibe_value_release(&magnitude);
        return jibe_error_new(JIBE_ERROR_MEMORY, "no memory for a quantity");
    }
    *made = (quantity){1, magnitude, given};
    *wrapped = jibe_object(made, &quantity_class);
    return NULL;
}

/* Anything that is not a quantity is a pure number. */
static jibe_value unwrap(jibe_value value, units *found) {
    bool is_quantity = value.kind == JIBE_OBJECT && value.as.object.of_class == &quantity_class;
    const quantity *wrapped = is_quantity ? value.as.object.pointer : NULL;
    *found = wrapped ? wrapped->units : (units){{0}};
    return wrapped ? wrapped->magnitude : value;
}

/* How a rule works out its result's units, in `left`. It is a struct because a rule's context is a
 * pointer to data. */
typedef struct combination {
    jibe_error *(*combine)(units *left, const units *right);
} combination;

static jibe_error *require_same(units *left, const units *right) {
    bool same = memcmp(left, right, sizeof *left) == 0;
    return same ? NULL : jibe_error_new(JIBE_ERROR_VALUE, "the units differ");
}

static jibe_error *subtract_powers(units *left, const units *right) {
    for (int i = 0; i < BASE_UNITS; i++) {
        left->powers[i] -= right->powers[i];
    }
    return NULL;
}

static jibe_error *binary_rule(void *context, const jibe_invocation *call, jibe_value *result) {
    if (call->count != 2 || call->keywords) {
        return jibe_decline();
    }
    units left, right;
    jibe_value bare[] = {unwrap(call->args[0], &left), unwrap(call->args[1], &right)}, magnitude;
    jibe_error *error = ((const combination *)context)->combine(&left, &right);
    if (!error) {
        error = jibe_call(call->op, bare, 2, &magnitude);
    }
    return error ? error : wrap(magnitude, left, result);
}

/* The class's handler takes the operators that have no rule. Dropping the units would be wrong. */
static jibe_error *refuse(void *context, const jibe_invocation *call, jibe_value *result) {
    (void)context;
    (void)result;
    return jibe_error_new(JIBE_ERROR_TYPE, "%s has no rule for units", jibe_op_name(call->op));
}

static jibe_op *operator_with_rule(const char *name, combination *rule) {
    jibe_op *op;
    must(jibe_op_find(name, &op));
    must(jibe_register_rule(op, &quantity_class,
                            &(jibe_callback){.function = binary_rule, .context = rule}, NULL));
    return op;
}

static jibe_value measure(double *data, int64_t length, units given) {
    jibe_array *array;
    jibe_value wrapped = jibe_none();
    must(jibe_array_wrap(data, JIBE_F64, 1, &length, NULL, &array));
    must(wrap(jibe_array_value(array), given, &wrapped));
    return wrapped;
}

static void call_and_print(jibe_op *op, const jibe_value *args, size_t count) {
    static const char *const symbols[] = {"m", "kg", "s"};
    jibe_value result;
    jibe_error *error = jibe_call(op, args, count, &result);
    if (error) {
        printf("refused: %s\n", jibe_error_message(error));
        jibe_error_free(error);
        return;
    }
    units found;
    jibe_value magnitude = unwrap(result, &found);
    char *text;
    must(jibe_value_format(&magnitude, &text));
    printf("%s", text);
    for (int i = 0; i < BASE_UNITS; i++) {
        if (found.powers[i]) {
            printf(" %s^%d", symbols[i], found.powers[i]);
        }
    }
    printf("\n");
    jibe_text_free(text);
    jibe_value_release(&result);
}

int main(void) {
    static combination same = {require_same}, quotient = {subtract_powers};
    jibe_module *module;
    jibe_op *count;
    must(jibe_module_from_source("vector", kernels, &module));
    must(jibe_op_find("vector::count", &count));
    must(jibe_register_wrapper(&quantity_class, &(jibe_callback){.function = refuse}, NULL));
    jibe_op *add = operator_with_rule("vector::add", &same);
    jibe_op *divide = operator_with_rule("vector::divide", &quotient);

    jibe_value distance = measure((double[]){100, 400}, 2, (units){{[METRE] = 1}});
    jibe_value time = measure((double[]){10, 50}, 2, (units){{[SECOND] = 1}});
    call_and_print(divide, (jibe_value[]){distance, time}, 2);
    call_and_print(add, (jibe_value[]){distance, distance}, 2);
    call_and_print(add, (jibe_value[]){distance, time}, 2);
    call_and_print(count, &distance, 1);

    jibe_value_release(&distance);
    jibe_value_release(&time);
    jibe_module_free(module);
    return 0;
}
