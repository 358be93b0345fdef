/* jibe_build_library, with what only a host can give a kernel. */
#include "tests/harness.h"

#include <jibe/jibe.h>

#include <dlfcn.h>
#include <unistd.h>

static const char source[] = "def frozen(i): return FROZEN[i]\n"
                             "def live(i): return LIVE[i]\n"
                             "def native(i): return outside(i)\n";

static jibe_error *outside(void *context, const jibe_value *args, size_t count,
                           jibe_value *result) {
    (void)context, (void)count;
    *result = args[0];
    return NULL;
}

static jibe_error *build(const char *kernel) {
    double data[] = {1, 2, 3, 4, 5};
    jibe_array frozen, live;
    ASSERT_OK(jibe_array_init(&frozen, data + 4, JIBE_F64, 1, (int64_t[]){3}, (int64_t[]){-16},
                              JIBE_ARRAY_READONLY));
    ASSERT_OK(jibe_array_init(&live, data, JIBE_F64, 1, (int64_t[]){5}, NULL, 0));
    const jibe_named_constant constants[] = {{"FROZEN", jibe_array_value(&frozen)},
                                             {"LIVE", jibe_array_value(&live)}};
    const jibe_named_native native = {"outside",
                                      {.function = outside, .parameters = "i64", .result = "i64"}};
    const jibe_module_options options = {.file = "host.py",
                                         .constants = constants,
                                         .constant_count = 2,
                                         .natives = &native,
                                         .native_count = 1};
    jibe_module *module;
    ASSERT_OK(jibe_module_from_text(source, sizeof source - 1, &options, &module));
    jibe_library_function function = {.parameters = "i64"};
    ASSERT_OK(jibe_module_find(module, kernel, &function.op));
    jibe_error *error = jibe_build_library(NULL, &(jibe_library_spec){.path = scratch_path("k.so"),
                                                                      .functions = &function,
                                                                      .function_count = 1});
    jibe_module_free(module);
    return error;
}

TEST(a_read_only_array_of_the_host_is_copied_in) {
    ASSERT_OK(build("frozen"));
    void *library = dlopen(scratch_path("k.so"), RTLD_NOW);
    ck_assert_msg(library, "%s", dlerror());
    typedef jibe_error *(*look_up)(int64_t, double *);
    look_up frozen = (look_up)dlsym(library, "k_frozen");
    for (int i = 0; i < 3; i++) {
        double element;
        ASSERT_OK(frozen(i, &element));
        ck_assert_double_eq(element, 5 - 2 * i);
    }
}

TEST(what_lives_in_the_host_is_refused_where_it_is_used) {
    ASSERT_ERROR(build("live"), JIBE_ERROR_TYPING, "'LIVE' is a writable array");
    ASSERT_ERROR(build("live"), JIBE_ERROR_TYPING, "host.py:2:");
    ASSERT_ERROR(build("native"), JIBE_ERROR_TYPING, "is a native function");
    ck_assert_int_ne(access(scratch_path("k.so"), F_OK), 0);
}

TEST(nulls_are_errors) {
    jibe_library_spec spec = {0};
    ASSERT_ERROR(jibe_build_library(NULL, NULL), JIBE_ERROR_VALUE, "spec is NULL");
    ASSERT_ERROR(jibe_build_library(NULL, &spec), JIBE_ERROR_VALUE, "path is NULL");
    spec.path = scratch_path("k.so");
    ASSERT_ERROR(jibe_build_library(NULL, &spec), JIBE_ERROR_VALUE, "functions is NULL");
    spec.functions = &(jibe_library_function){0};
    ASSERT_ERROR(jibe_build_library(NULL, &spec), JIBE_ERROR_VALUE, "at least one function");
    spec.function_count = 1;
    ASSERT_ERROR(jibe_build_library(NULL, &spec), JIBE_ERROR_VALUE, "NULL operator");
    spec.target_count = 1;
    ASSERT_ERROR(jibe_build_library(NULL, &spec), JIBE_ERROR_VALUE, "targets is NULL");
}
