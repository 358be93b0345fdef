/* Code that goes on after a failure, through every pass and on to machine code. */
#include "jit/ir/backend.h"
#include "jit/passes/passes.h"
#include "src/registry/target.h"
#include "tests/jit/ir/sample.h"

#include <jibe/jibe.h>

enum { COUNT = 100, CAUGHT = COUNT, WORDS = COUNT + 1 };

/* Compiles the sample and calls it once. */
static jibe_error *run_sample(sample *made, int64_t number, int64_t *words) {
    jibe_target *target;
    ASSERT_OK(jibe_target_find("x86-64-v2", &target));
    const codegen_options *options = &target->options;
    ASSERT_OK(options->backend->start(&(native_processor){0}));
    run_passes((pass_run){.code = &made->code, .options = options}, PHASE_LOWERED);
    text object = {0};
    loaded_object loaded;
    ASSERT_OK(options->backend->emit(&made->code, options, OUTPUT_OBJECT, &object));
    ASSERT_OK(
        options->backend->load(&(load_request){&object, made->code.externals, "sample"}, &loaded));
    jibe_error *error = ((jibe_error * (*)(int64_t, int64_t *)) loaded.entry)(number, words);
    options->backend->unload(loaded.handle);
    text_free(&object);
    return error;
}

static void store_word(sample *made, inst *position, inst *stored) {
    ir_store(&made->code, sample_word(made, position), stored, INST_ELEMENT);
}

/* Sets each word to 1, and fails before the one at `number`. */
static void fill_in_a_loop(sample *made) {
    program *code = &made->code;
    inst *loop = ir_emit(code, OP_FOR, JIBE_I64, ir_index(code, COUNT));
    ir_enter(code, loop);
    sample_fail_if(made, ir_binary(code, OP_EQUAL, loop, made->number));
    store_word(made, loop, ir_index(code, 1));
}

static void fill_in_a_long_block(sample *made) {
    enum { CHECKS_EACH = 30 };
    program *code = &made->code;
    for (int64_t i = 0; i < COUNT; i++) {
        for (int64_t j = 0; j < CHECKS_EACH; j++) {
            sample_fail_if(made, ir_with(code, OP_EQUAL, made->number, i + j * COUNT));
        }
        store_word(made, ir_index(code, i), ir_index(code, 1));
    }
}

static void catch_failure(sample *made) {
    program *code = &made->code;
    bool is_long = made->row / 2, fails = made->row % 2;
    inst *handler = ir_emit(code, OP_BLOCK, TYPE_POINTER, NULL);
    cursor after = ir_enter(code, handler);
    (is_long ? fill_in_a_long_block : fill_in_a_loop)(made);
    code->cursor = after;
    store_word(made, ir_index(code, CAUGHT), handler);

    union {
        int64_t numbers[WORDS];
        jibe_error *errors[WORDS];
    } words = {0};
    ASSERT_OK(run_sample(made, fails ? 77 : -1, words.numbers));
    ck_assert(is_long ? code->functions.count > 1 : program_find(code, OP_ANY).count > 0);
    for (int i = 0; i < COUNT; i++) {
        ck_assert_int_eq(words.numbers[i], !fails || i < 77);
    }
    if (fails) {
        ASSERT_ERROR(words.errors[CAUGHT], JIBE_ERROR_VALUE, "too large");
    } else {
        ck_assert_ptr_null(words.errors[CAUGHT]);
    }
}

TEST_EACH(a_handler_gets_the_error_of_a_vector_loop_or_of_a_segment, 4) {
    ASSERT_OK(with_sample(catch_failure, row));
}

static void raise_again(sample *made) {
    program *code = &made->code;
    inst *outer = ir_emit(code, OP_BLOCK, TYPE_POINTER, NULL);
    cursor after_outer = ir_enter(code, outer);
    inst *inner = ir_emit(code, OP_BLOCK, TYPE_POINTER, NULL);
    cursor after_inner = ir_enter(code, inner);
    sample_fail_if(made, ir_with(code, OP_EQUAL, made->number, 1));
    const cursor places[] = {after_inner, after_outer};
    for (int level = 0; level < 2; level++) {
        code->cursor = places[level];
        store_word(made, ir_index(code, level), ir_index(code, 1));
        ir_emit(code, OP_RAISE, TYPE_VOID, level ? outer : inner);
        store_word(made, ir_index(code, level), ir_index(code, 2));
    }

    int64_t words[2] = {0};
    jibe_error *error = run_sample(made, made->row, words);
    ck_assert(words[0] == 2 - made->row && words[1] == 2 - made->row);
    if (made->row) {
        ASSERT_ERROR(error, JIBE_ERROR_VALUE, "too large");
    } else {
        ASSERT_OK(error);
    }
}

TEST_EACH(an_error_that_is_raised_again_goes_to_the_next_handler_and_then_the_caller, 2) {
    ASSERT_OK(with_sample(raise_again, row));
}
