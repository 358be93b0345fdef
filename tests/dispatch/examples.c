/* The examples do what their comments and the docs say. */
#include "tests/dispatch/helpers.h"

#include <stdio.h>

static const struct {
    const char *program, *output;
} programs[] = {
    {BUILD_DIR "/examples/example_units", "[10.0, 8.0] m^1 s^-1\n"
                                          "[200.0, 800.0] m^1\n"
                                          "refused: the units differ\n"
                                          "refused: vector::count has no rule for units\n"},
    {BUILD_DIR "/examples/example_count_flops", "what is left along the direction: 0\n"
                                                "blas::axpy: 2000 operations\n"
                                                "blas::dot: 6000 operations\n"},
};

TEST_EACH(each_program_prints_its_result, COUNT_OF(programs)) {
    char command[4096], output[512] = {0};
    snprintf(command, sizeof command, "'%s'", programs[row].program);
    FILE *pipe = popen(command, "r"); // NOLINT(bugprone-command-processor): a fixed path
    ck_assert_ptr_nonnull(pipe);
    ck_assert_uint_gt(fread(output, 1, sizeof output - 1, pipe), 0);
    ck_assert_int_eq(pclose(pipe), 0);
    ck_assert_str_eq(output, programs[row].output);
}

static void load_example(const char *path) {
    jibe_module *module;
    ASSERT_OK(jibe_module_from_file(path, &(jibe_module_options){.name = "example"}, &module));
}

TEST(the_retargeting_example) {
    load_example(SOURCE_DIR "/examples/retarget.py");
    ck_assert_int_eq(call("example::foo", 123), 31538);
    ck_assert_int_eq(call_on("custom_cpu", "example::foo", 123), 62953);
    ck_assert_int_eq(call("example::fixed", 123), 133);
    ASSERT_ERROR(try_call_on("custom_cpu", "example::fixed", 123), JIBE_ERROR_TARGET,
                 "custom_cpu != cpu");
}

TEST(the_plugin_example) {
    ASSERT_OK(jibe_load_library(BUILD_DIR "/example_signal.so"));
    load_example(SOURCE_DIR "/examples/plugin/smooth.py");
    ASSERT_OK(jibe_set_default_target(target_named("exact_dsp"), JIBE_FOR_THREAD));
    jibe_array samples;
    ASSERT_OK(
        jibe_array_init(&samples, (double[]){1, 5, 3, 2}, JIBE_F64, 1, (int64_t[]){4}, NULL, 0));
    jibe_value args[] = {jibe_array_value(&samples), jibe_int(2)}, result;
    jibe_op *moving_average = op_named("signal::moving_average");
    ASSERT_LIST(jibe_call(moving_average, args, 2, &list), "[3.0, 4.0, 2.5]");
    ASSERT_LIST(jibe_call(op_named("example::peak"), args, 2, &list), "4.0");
    ASSERT_LIST(jibe_check_fake(moving_average, args, 2, NULL, &list), "()");
    args[1] = jibe_int(5);
    ASSERT_ERROR(jibe_call(op_named("example::peak"), args, 2, &result), JIBE_ERROR_VALUE,
                 "does not fit");

    load("m", "import jibe\n@jibe.jit(fastmath=True)\ndef f(x): return x\n");
    ASSERT_ERROR(try_call("m::f", 0), JIBE_ERROR_TARGET, "asks for fastmath");
}
