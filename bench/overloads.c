/* The cost of a call against the number of signatures and overloads, and the depth of the target.
 */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

/* Two arguments of sixteen types each give 256 signatures. */
enum { TYPE_COUNT = 16, MOST = TYPE_COUNT * TYPE_COUNT, STEPS = 3 };

static const size_t counts[STEPS] = {1, 16, MOST};
static const double flat_enough = 1.3;

static jibe_array *array_of_type(size_t index) {
    static jibe_array arrays[TYPE_COUNT];
    static double data[2];
    must(jibe_array_init(&arrays[index], data, JIBE_I8 + (index / 2), 1 + (int)(index % 2),
                         (int64_t[]){1, 1}, NULL, 0));
    return &arrays[index];
}

/* The third argument is the signature's number, for the kernel to return. */
static void fill_arguments(jibe_value args[3], size_t signature) {
    args[0] = jibe_array_value(array_of_type(signature / TYPE_COUNT));
    args[1] = jibe_array_value(array_of_type(signature % TYPE_COUNT));
    args[2] = jibe_int((int64_t)signature);
}

typedef struct rotation {
    jibe_op *op;
    jibe_value args[MOST][3];
    jibe_error *(*pointers[MOST])(jibe_array *, jibe_array *, int64_t, int64_t *);
} rotation;

static void run_rotation(const void *context, long repeats) {
    const rotation *calls = context;
    for (long i = 0; i < repeats; i++) {
        const jibe_value *args = calls->args[(size_t)i % MOST];
        jibe_value result;
        must(jibe_call(calls->op, args, 3, &result));
        if (result.as.i64 != args[2].as.i64) {
            fail("a signature gave a wrong result");
        }
    }
}

/* With no dispatch at all: what the CPU itself charges for jumping to other code each time. */
static void run_pointer_rotation(const void *context, long repeats) {
    const rotation *calls = context;
    for (long i = 0; i < repeats; i++) {
        const jibe_value *args = calls->args[(size_t)i % MOST];
        int64_t result;
        must(calls->pointers[(size_t)i % MOST](args[0].as.array, args[1].as.array, args[2].as.i64,
                                               &result));
        if (result != args[2].as.i64) {
            fail("a typed pointer gave a wrong result");
        }
    }
}

static void resolve_pointer(rotation *calls, size_t call) {
    char *first, *second;
    jibe_function *function;
    must(jibe_value_format_type(&calls->args[call][0], &first));
    must(jibe_value_format_type(&calls->args[call][1], &second));
    must(jibe_function_new(NULL, calls->op, formatted("%s, %s, int", first, second), "i64",
                           &function));
    calls->pointers[call] = (__typeof__(*calls->pointers))jibe_function_get_pointer(function);
    jibe_text_free(first);
    jibe_text_free(second);
}

static void report_growth(const char *what, const size_t sizes[STEPS], timing cases[STEPS]) {
    time_in_turns(cases, STEPS);
    for (size_t i = 0; i < STEPS; i++) {
        report_time(formatted("%s: %zu", what, sizes[i]), cases[i].seconds);
    }
    report_at_most(formatted("  %zu / %zu", sizes[STEPS - 1], sizes[0]),
                   cases[STEPS - 1].seconds / cases[0].seconds, flat_enough, "x");
}

static void measure_signatures(void) {
    static rotation rotations[STEPS];
    call_loop loops[STEPS];
    timing repeating[STEPS], alternating[STEPS];
    for (size_t i = 0; i < STEPS; i++) {
        rotations[i].op = load_kernel("def last(a, b, n):\n    return n\n", "last", NULL);
        for (size_t call = 0; call < MOST; call++) {
            fill_arguments(rotations[i].args[call], call % counts[i]);
        }
        run_rotation(&rotations[i], MOST);
        size_t middle = counts[i] / 2;
        loops[i] =
            (call_loop){rotations[i].op, rotations[i].args[middle], 3, (int64_t)middle, NULL};
        repeating[i] = (timing){run_call_loop, .context = &loops[i]};
        alternating[i] = (timing){run_rotation, .context = &rotations[i]};
    }
    report_growth("signatures compiled, calling one", counts, repeating);
    report_growth("signatures compiled, calling each in turn", counts, alternating);

    rotation *widest = &rotations[STEPS - 1];
    for (size_t call = 0; call < MOST; call++) {
        resolve_pointer(widest, call);
    }
    timing undispatched = {run_pointer_rotation, .context = widest};
    time_in_turns(&undispatched, 1);
    report_time("  256 typed pointers in turn, with no dispatch", undispatched.seconds);
}

/* Overload i takes signature i, and returns i. */
static jibe_op *load_overloaded(size_t count) {
    char *source;
    size_t length;
    FILE *text = open_memstream(&source, &length);
    if (!text) {
        fail("out of memory");
    }
    (void)fputs("from jibe import overload\ndef pick(a, b, n): ...\n", text);
    for (size_t i = 0; i < count; i++) {
        jibe_value args[3];
        char *first, *second;
        fill_arguments(args, i);
        must(jibe_value_format_type(&args[0], &first));
        must(jibe_value_format_type(&args[1], &second));
        (void)fprintf(text,
                      "@overload(pick, target='cpu')\n"
                      "def pick_%zu(a: '%s', b: '%s', n): return %zu\n",
                      i, first, second, i);
        jibe_text_free(first);
        jibe_text_free(second);
    }
    (void)fclose(text);
    jibe_op *pick = load_kernel(source, "pick", NULL);
    free(source);
    return pick;
}

static void measure_overloads(void) {
    jibe_value args[STEPS][3];
    call_loop loops[STEPS];
    timing cases[STEPS];
    for (size_t i = 0; i < STEPS; i++) {
        size_t middle = counts[i] / 2;
        fill_arguments(args[i], middle);
        loops[i] = (call_loop){load_overloaded(counts[i]), args[i], 3, (int64_t)middle, NULL};
        cases[i] = (timing){run_call_loop, .context = &loops[i]};
    }
    report_growth("overloads", counts, cases);
}

static void measure_depth(void) {
    static const size_t depths[STEPS] = {1, 4, 32};
    jibe_op *pick = load_overloaded(1);
    jibe_value args[3];
    fill_arguments(args, 0);
    call_loop loops[STEPS];
    timing cases[STEPS];
    jibe_target *deepest;
    must(jibe_target_find("cpu", &deepest));
    for (size_t i = 0, depth = 0; i < STEPS; i++) {
        for (; depth < depths[i]; depth++) {
            jibe_target_spec spec = {.name = formatted("level_%zu", depth),
                                     .parent = jibe_target_name(deepest)};
            must(jibe_register_target(&spec, NULL));
            must(jibe_target_find(spec.name, &deepest));
        }
        loops[i] = (call_loop){pick, args, 3, 0, jibe_default_retarget(deepest)};
        cases[i] = (timing){run_call_loop, .context = &loops[i]};
    }
    report_growth("targets between the scope and the overload", depths, cases);
}

void section_overloads(void) {
    measure_signatures();
    measure_overloads();
    measure_depth();
}
