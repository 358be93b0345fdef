/* Compiling, calling and freeing ever new kernels leaves the process no larger.
 * JIBE_TEST_KERNELS says how many. */
#include "tests/dispatch/helpers.h"
#include "tests/load/usage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *source_of(long serial) {
    static char source[512];
    (void)snprintf(source, sizeof source,
                   "def step%ld(x): return x + %ld\n"
                   "def f(x):\n"
                   "    assert x >= 0, 'kernel %ld'\n"
                   "    return step%ld(x)\n",
                   serial, serial, serial, serial);
    return source;
}

static void use_module(const char *name, long serial) {
    jibe_module *module = load(name, source_of(serial));
    jibe_op *op = op_in(module, "f");
    ck_assert_int_eq(call_op(op, ARGS(jibe_int(1))), serial + 1);
    jibe_op_release(op);
    jibe_module_free(module);
}

static void unnamed(long serial) {
    use_module(NULL, serial);
}

static void under_new_names(long serial) {
    char name[32];
    (void)snprintf(name, sizeof name, "m%ld", serial);
    use_module(name, serial);
}

/* The host never has a handle to the named module's operators. */
static void imported_under_new_names(long serial) {
    char name[32], source[96];
    (void)snprintf(name, sizeof name, "m%ld", serial);
    (void)snprintf(source, sizeof source, "import %s\ndef g(x): return %s.f(x)\n", name, name);
    jibe_module *named = load(name, source_of(serial)), *importer = load(NULL, source);
    ck_assert_int_eq(call_op(op_in(importer, "g"), ARGS(jibe_int(1))), serial + 1);
    jibe_module_free(named);
    jibe_module_free(importer);
}

static void missing_names(long serial) {
    char source[96];
    (void)snprintf(source, sizeof source, "def f(x): return numpy.missing%ld(x)\n", serial);
    jibe_module *module = load(NULL, source);
    ASSERT_ERROR(jibe_call(op_in(module, "f"), ARGS(jibe_int(1)), &(jibe_value){0}),
                 JIBE_ERROR_TYPING, "missing");
    jibe_module_free(module);
    (void)snprintf(source, sizeof source,
                   "from jibe import overload\n@overload(numpy.absent%ld)\ndef f(x): return x\n",
                   serial);
    ASSERT_ERROR(jibe_module_from_source(NULL, source, &module), JIBE_ERROR_VALUE,
                 "may not overload");
}

static void replaced(long serial) {
    static jibe_module *current;
    char source[64];
    int length = snprintf(source, sizeof source, "def f(x): return x + %ld\n", serial);
    jibe_module *old = current;
    ASSERT_OK(jibe_module_from_text(
        source, length, &(jibe_module_options){.name = "m", .replace = true}, &current));
    jibe_module_free(old);
    ck_assert_int_eq(call_on("checked", "m::f", 1), serial + 1);
}

static void mapped(long serial) {
    char formula[64];
    (void)snprintf(formula, sizeof formula, "x + %ld", serial);
    jibe_module *module;
    ASSERT_OK(jibe_module_from_formula(formula, (const char *[]){"x"}, 1, NULL, &module));
    double cell = 1;
    jibe_array column;
    ASSERT_OK(jibe_array_init(&column, &cell, JIBE_F64, 1, (int64_t[]){1}, NULL, 0));
    jibe_value argument = jibe_array_value(&column);
    ASSERT_OK(jibe_map(NULL, op_in(module, "formula"),
                       &(jibe_mapping){.columns = &argument, .column_count = 1, .out = &column},
                       NULL));
    ck_assert_double_eq(cell, (double)serial + 1);
    jibe_module_free(module);
}

/* Each call has a new string, tuple length, field name and operator in its types. */
static void with_new_types(long serial) {
    enum { LONGEST = 256 };
    char name[256];
    (void)snprintf(name, sizeof name, "%0200ld", serial);
    jibe_module *module = load(NULL, "def f(s, named, op, items): return s, named, len(items)\n");
    jibe_op *op = op_in(module, "f");
    jibe_value items[LONGEST], result;
    for (size_t i = 0; i < LONGEST; i++) {
        items[i] = jibe_none();
    }
    jibe_value named = jibe_tuple(items, 1);
    named.as.tuple.fields = &(jibe_fields){"Named", (const char *[]){name}};
    ASSERT_OK(jibe_call(op,
                        ARGS(jibe_string(name), named, jibe_op_value(op),
                             jibe_tuple(items, (uint32_t)(serial % LONGEST))),
                        &result));
    ck_assert_int_eq(result.as.tuple.items[2].as.i64, serial % LONGEST);
    jibe_value_release(&result);
    jibe_op_release(op);
    jibe_module_free(module);
}

static const struct {
    const char *name;
    void (*use)(long serial);
} ways[] = {
    {"unnamed", unnamed},
    {"replaced", replaced},
    {"mapped", mapped},
    {"under new names", under_new_names},
    {"imported under new names", imported_under_new_names},
    {"missing names", missing_names},
    {"with new types", with_new_types},
};

TEST_EACH(memory_and_mappings_level_off, COUNT_OF(ways)) {
    enum { WARM_UP = 128, HEAP_NOISE = 32 << 10, RESIDENT_NOISE = 1 << 20, MAPPINGS_NOISE = 4 };
    const char *setting = getenv("JIBE_TEST_KERNELS");
    long count = setting ? strtol(setting, NULL, 10) : 384, serial = 0;
    while (serial < WARM_UP) {
        ways[row].use(serial++);
    }
    usage before = usage_now();
    while (serial < WARM_UP + count) {
        ways[row].use(serial++);
    }
    usage after = usage_now();
    printf("%s, %ld kernels: heap %ld to %ld KiB, resident %ld to %ld KiB, mappings %ld to %ld\n",
           ways[row].name, count, before.heap_bytes >> 10, after.heap_bytes >> 10,
           before.resident_bytes >> 10, after.resident_bytes >> 10, before.mappings,
           after.mappings);
    (void)fflush(stdout);
    ck_assert_int_lt(after.heap_bytes - before.heap_bytes, HEAP_NOISE);
    ck_assert_int_lt(after.resident_bytes - before.resident_bytes, RESIDENT_NOISE);
    ck_assert_int_le(after.mappings - before.mappings, MAPPINGS_NOISE);
}

/* Each serial number gives another set of types. */
static jibe_error *call_with_types(jibe_op *op, int serial) {
    jibe_value items[4], result;
    for (size_t i = 0; i < COUNT_OF(items); i++, serial /= JIBE_DTYPE_COUNT) {
        items[i] = jibe_value_of_kind((jibe_kind)(serial % JIBE_DTYPE_COUNT));
    }
    return jibe_call(op, ARGS(jibe_tuple(items, COUNT_OF(items)), jibe_none()), &result);
}

TEST(old_values_make_way_and_endless_types_are_refused) {
    enum { FOR_VALUES = 8 };
    jibe_op *op = op_in(load(NULL, "def f(x, n): return 0 if n is None else len((x,) * n)\n"), "f");
    int types = 0;
    while (types < JIBE_MAX_SPECIALISATIONS - FOR_VALUES) {
        ASSERT_OK(call_with_types(op, types++));
    }
    for (int round = 0; round < 6 * FOR_VALUES; round++) {
        int length = round % (3 * FOR_VALUES);
        ck_assert_int_eq(call_op(op, ARGS(jibe_none(), jibe_int(length))), length);
    }
    ck_assert_uint_eq(count_signatures(op), JIBE_MAX_SPECIALISATIONS);
    while (types < JIBE_MAX_SPECIALISATIONS) {
        ASSERT_OK(call_with_types(op, types++));
    }
    ASSERT_ERROR(call_with_types(op, types), JIBE_ERROR_TYPING, "4096 sets of argument types");
    ASSERT_OK(call_with_types(op, 0));
    ck_assert_uint_eq(count_signatures(op), JIBE_MAX_SPECIALISATIONS);

    /* Code for a kernel that is an argument goes with that kernel, and does not count. */
    ck_assert_int_eq(call_op(op, ARGS(jibe_op_value(op), jibe_none())), 0);
}
