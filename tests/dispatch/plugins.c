/* Loading shared libraries, and modules by name. */
#include "tests/dispatch/helpers.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define PLUGIN(name) BUILD_DIR "/tests/dispatch/test_plugin_" name ".so"

TEST(a_plugin_may_use_an_earlier_one_s_symbols) {
    ASSERT_ERROR(jibe_load_library(PLUGIN("dependent")), JIBE_ERROR_IMPORT, "test_base_register");
    ASSERT_OK(jibe_load_library(PLUGIN("base")));
    ASSERT_OK(jibe_load_library(PLUGIN("dependent")));
    ck_assert_int_eq(call("dependent::answer", 0), 42);
}

TEST(loading_a_file_again_by_any_path_does_nothing) {
    ck_assert_int_eq(symlink(PLUGIN("base"), scratch_path("link.so")), 0);
    ck_assert_int_eq(chdir(scratch_path("")), 0);
    ASSERT_OK(jibe_load_library("link.so"));
    ASSERT_OK(jibe_load_library(PLUGIN("base")));
    ck_assert_int_eq(call("base::starts", 0), 1);
}

TEST(what_is_no_plugin_is_refused) {
    ASSERT_ERROR(jibe_load_library(PLUGIN("absent")), JIBE_ERROR_IMPORT, "No such file");
    ASSERT_ERROR(jibe_load_library(scratch_file("text.so", "not a library")), JIBE_ERROR_IMPORT,
                 "text.so");
    ASSERT_ERROR(jibe_load_library(PLUGIN("no_entry")), JIBE_ERROR_IMPORT, "no entry point");
    ASSERT_ERROR(jibe_load_library(PLUGIN("wrong_abi")), JIBE_ERROR_IMPORT, "ABI version 3");
    ASSERT_ERROR(jibe_load_library(NULL), JIBE_ERROR_VALUE, "path is NULL");
}

TEST(a_name_clash_leaves_nothing) {
    ASSERT_OK(jibe_load_library(PLUGIN("base")));
    ASSERT_ERROR(jibe_load_library(PLUGIN("clashing")), JIBE_ERROR_IMPORT,
                 "'base::starts' already has");
    ck_assert(!jibe_op_is_registered("clashing::own"));
    ck_assert_int_eq(call("base::starts", 0), 1);
}

TEST(a_failed_start_leaves_nothing_and_may_be_tried_again) {
    load("m", "def f(x): return 5\ndef caller(x): return f(x)\n");
    ck_assert_int_eq(call("m::caller", 0), 5);
    ASSERT_ERROR(jibe_load_library(PLUGIN("failing")), JIBE_ERROR_IMPORT,
                 "failed to start: no licence");

    const jibe_class *of_class = dlsym(RTLD_DEFAULT, "test_failing_class");
    jibe_target *target;
    jibe_array fake;
    ASSERT_OK(jibe_array_init(&fake, NULL, JIBE_F64, 0, NULL, NULL, JIBE_ARRAY_FAKE));
    ASSERT_ERROR(jibe_target_find("failing", &target), JIBE_ERROR_TARGET, "unknown");
    ck_assert(!jibe_op_is_registered("failing::g") &&
              !jibe_find_rule(op_named("m::f"), of_class, NULL));
    ck_assert_int_eq(call("m::caller", 0), 5);
    ck_assert_int_eq(call_op(op_named("m::f"), ARGS(jibe_array_value(&fake))), 5);

    load("permission", "def granted(): ...\n");
    ASSERT_OK(jibe_load_library(PLUGIN("failing")));
    ck_assert(jibe_op_is_registered("failing::g") &&
              jibe_find_rule(op_named("m::f"), of_class, NULL));
    ck_assert_int_eq(call_on("failing", "m::caller", 0), -1);
    ck_assert_int_eq(call_op(op_named("m::f"), ARGS(jibe_array_value(&fake))), -1);
}

TEST(a_module_is_imported_by_name_and_shared) {
    ck_assert_int_eq(mkdir(scratch_path("library"), 0700), 0);
    scratch_file("common.py", "ONE = 1\n");
    scratch_file("library/filters.py", "from common import ONE\ndef next(x): return x + ONE\n");
    jibe_module *first, *second;
    ASSERT_ERROR(jibe_import_module("library.filters", NULL, &first), JIBE_ERROR_IMPORT,
                 "no module named 'library.filters'");
    ASSERT_ERROR(jibe_import_module("../common", scratch_path("library"), &first),
                 JIBE_ERROR_IMPORT, "no module");
    ASSERT_OK(jibe_import_module("library.filters", scratch_path(""), &first));
    ASSERT_OK(jibe_import_module("library.filters", NULL, &second));
    jibe_module_free(first);
    ck_assert_int_eq(call("library.filters::next", 1), 2);
    jibe_module_free(second);
    ck_assert(!jibe_op_is_registered("library.filters::next"));

    setenv("JIBE_PLUGIN_PATH", scratch_path(""), 1);
    ASSERT_OK(jibe_import_module("library.filters", NULL, NULL));
    ck_assert_int_eq(call("library.filters::next", 2), 3);
}
