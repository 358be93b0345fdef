/* Calls the libraries that ahead_of_time.sh builds, and prints the target that the first chose. */
#include "libfirst.h"
#include "second.h"
#include "third.h"

#ifdef BESIDE_JIBE
#include <jibe/jibe.h>
#endif

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static void check_arrays(void) {
    double x[] = {1, 2, 3}, y[] = {10, 20, 30}, number;
    jibe_array from, to, *made;
    assert(!first_array_init(&from, x, JIBE_F64, 1, (int64_t[]){3}, NULL, JIBE_ARRAY_READONLY));
    assert(!first_array_init(&to, y, JIBE_F64, 1, (int64_t[]){3}, NULL, 0));
    assert(!first_axpy(2, &from, &to) && y[0] == 12 && y[2] == 36);
    assert(!second_at(&to, -1, &number) && number == 36);

    jibe_error *error = first_at(&to, 3, &number);
    assert(first_error_get_kind(error) == JIBE_ERROR_INDEX);
    assert(strstr(first_error_message(error), "return a[i]"));
    assert(strcmp(first_error_frame(error, 0)->function, "at") == 0);
    first_error_free(error);
    error = first_at_f32(&to, 0, &number);
    assert(first_error_get_kind(error) == JIBE_ERROR_TYPE);
    first_error_free(error);
    error = second_at(&to, 0, NULL);
    assert(strcmp(second_error_cause(error), "second_at: result is NULL") == 0);
    second_error_free(error);

    jibe_value pair;
    assert(!first_ends(&to, &pair) && pair.count == 2 && pair.as.tuple.items[1].as.f64 == 36);
    first_value_release(&pair);

    assert(!first_array_new(JIBE_F32, 1, (int64_t[]){2}, &made));
    ((float *)made->data)[1] = 1.5F;
    assert(!first_at_f32(made, -1, &number) && number == 1.5);
    first_array_release(made);

    assert(!first_waves(100, &made) && first_array_size(made) == 100);
    assert(fabs(((double *)made->data)[99] - sin(49.5)) < 1e-14);
    first_array_release(made);
}

/* The functions of one library share its tables, and views of a table share its elements. */
static void check_tables(void) {
    int64_t number;
    jibe_array *view;
    assert(!first_square(7, &number) && number == 49);
    for (int i = 0; i < 3; i++) {
        assert(!first_backwards(&view) && *(int64_t *)view->data == 81 && view->strides[0] == -8);
        first_array_release(view);
    }
    assert(!first_spoil(2));
    assert(!first_square(7, &number) && number == -1);
    assert(!second_square(7, &number) && number == 49);
}

static void check_numbers(void) {
    double parts[2];
    jibe_value z = jibe_complex(1, 2);
    z.kind = JIBE_C128;
    assert(!first_turn(&z, parts) && parts[0] == -2 && parts[1] == 1);

    int64_t sum;
    assert(!first_set_num_threads(2));
    assert(!first_total(7000000, &sum) && sum == 21000000);

    jibe_array matrix, right, *solution;
    double rows[] = {2, 0, 0, 4}, values[] = {2, 8};
    assert(!first_array_init(&matrix, rows, JIBE_F64, 2, (int64_t[]){2, 2}, NULL, 0));
    assert(!first_array_init(&right, values, JIBE_F64, 1, (int64_t[]){2}, NULL, 0));
    assert(!first_solve(&matrix, &right, &solution) && ((double *)solution->data)[1] == 2);
    first_array_release(solution);
}

static void check_targets(void) {
    int64_t level, other;
    assert(!first_level(&level) && level == first_chosen_target()[strlen("x86-64-v")] - '0');
    jibe_error *error = third_level(&other);
    if (level == 3) {
        assert(!error && other == 3);
    } else {
        assert(!third_chosen_target() && third_error_get_kind(error) == JIBE_ERROR_TARGET);
        assert(strstr(third_error_message(error), "x86-64-v3"));
    }
    third_error_free(error);
}

int main(void) {
#ifdef BESIDE_JIBE
    jibe_module *module;
    jibe_op *twice;
    jibe_value x = jibe_int(21), result;
    assert(!jibe_set_num_threads(5));
    assert(!jibe_module_from_source("m", "def twice(x): return 2 * x", &module));
    assert(!jibe_op_find("m::twice", &twice));
    assert(!jibe_call(twice, &x, 1, &result) && result.as.i64 == 42);
    jibe_module_free(module);
#endif
    check_arrays();
    check_tables();
    check_numbers();
    check_targets();
#ifdef BESIDE_JIBE
    assert(jibe_get_num_threads() == 5);
#endif
    puts(first_chosen_target());
}
