/* Registering C functions and LLVM text as overloads. */
#include "jit/llvm/cpu_backend.h"
#include "jit/types/scalar.h"
#include "src/core/check.h"
#include "src/registry/overload.h"

#include <inttypes.h>
#include <string.h>

static bool is_real(const type *tested) {
    return kind_is_scalar(tested->kind) && kind_sort(tested->kind) != SORT_COMPLEX;
}

static _Noreturn void refuse_type(arena *memory, const char *rule, const type *refused) {
    arena_throw(memory, jibe_error_new(JIBE_ERROR_VALUE, "%s, not %s", rule,
                                       type_spelling(memory, refused)));
}

static void check_c_types(arena *memory, const native_callee *native) {
    for (size_t i = 0; i < native->parameters.count; i++) {
        const type *each = native->parameters.items[i];
        if (!is_real(each) && (each->kind != JIBE_ARRAY || each->layout == LAYOUT_ANY)) {
            refuse_type(memory, "a C function takes real scalars and contiguous arrays", each);
        }
    }
    if (!is_real(native->result) && native->result->kind != JIBE_NONE) {
        refuse_type(memory, "a C function gives a real scalar or None", native->result);
    }
}

static void add_parameter(arena *memory, llvm_text *made, jibe_kind kind, int count) {
    while (count-- > 0) {
        if (made->parameters.count == LLVM_TEXT_MAX_PARAMETERS) {
            arena_throw(memory, jibe_error_new(JIBE_ERROR_VALUE,
                                               "a function in LLVM text has at most %d parameters",
                                               LLVM_TEXT_MAX_PARAMETERS));
        }
        ARENA_PUSH(memory, made->parameters, kind);
    }
}

/* In the order of jit/specialise/boundary/foreign.c. What is known when compiling takes none. */
static void add_parameters(arena *memory, llvm_text *made, const type *given) {
    if (kind_is_scalar(given->kind)) {
        add_parameter(memory, made, kind_part(given->kind), is_real(given) ? 1 : 2);
    } else if (given->kind == JIBE_ARRAY) {
        add_parameter(memory, made, JIBE_OBJECT, 1);
        add_parameter(memory, made, JIBE_I64, 2 * given->rank);
    }
    for (size_t i = 0; given->kind == JIBE_TUPLE && i < given->count; i++) {
        add_parameters(memory, made, given->items[i]);
    }
}

static void check_text_result(arena *memory, const type *result) {
    if (!kind_is_scalar(result->kind) && result->kind != JIBE_NONE && result->kind != JIBE_TUPLE) {
        refuse_type(memory, "LLVM text gives scalars, None or tuples of them", result);
    }
    for (size_t i = 0; i < result->count; i++) {
        check_text_result(memory, result->items[i]);
    }
}

static llvm_text *read_text(arena *memory, const jibe_foreign *given) {
    const type *result = type_parse_one(memory, given->result);
    check_text_result(memory, result);
    XXH128_hash_t hash =
        XXH3_128bits_withSeed(given->llvm_text, strlen(given->llvm_text),
                              XXH3_64bits(given->llvm_name, strlen(given->llvm_name)));
    llvm_text *made = ARENA_NEW(memory, llvm_text);
    *made = (llvm_text){
        .source = arena_copy_string(memory, given->llvm_text),
        .function = arena_copy_string(memory, given->llvm_name),
        .symbol = arena_format(memory, LLVM_TEXT_PREFIX "%016" PRIx64 "%016" PRIx64, hash.high64,
                               hash.low64),
        .result = is_real(result) ? kind_part(result->kind) : JIBE_NONE,
    };
    type_list parameters = type_parse_list(memory, given->parameters);
    for (size_t i = 0; i < parameters.count; i++) {
        add_parameters(memory, made, parameters.items[i]);
    }
    add_parameter(memory, made, JIBE_OBJECT, !is_real(result) && result->kind != JIBE_NONE);
    return made;
}

static void read_foreign(overload *added, const void *context) {
    const jibe_foreign *given = context;
    arena *memory = &added->registration.memory;
    added->native =
        (native_callee){.c_function = (const void *)given->function, .pure = given->pure};
    overload_describe_native(added, given->parameters, given->result);
    if (given->function) {
        check_c_types(memory, &added->native);
    } else {
        added->native.llvm_text = read_text(memory, given);
    }
}

typedef struct text_check {
    arena memory;
    const jibe_foreign *given;
} text_check;

static void check_text(void *context) {
    text_check *work = context;
    THROW_IF(&work->memory, cpu_backend.check_text(read_text(&work->memory, work->given)));
}

jibe_error *jibe_register_foreign(jibe_op *op, const char *target, const jibe_foreign *foreign,
                                  jibe_registration **registration) {
    REQUIRE(op);
    REQUIRE(foreign);
    REQUIRE(foreign->parameters);
    REQUIRE(foreign->result);
    if (foreign->function ? foreign->llvm_text != NULL
                          : !foreign->llvm_text || !foreign->llvm_name) {
        return jibe_error_new(
            JIBE_ERROR_VALUE,
            "a foreign overload of '%s' needs either a function, or LLVM text and a name",
            op->name);
    }
    if (!foreign->function) { /* LLVM is not entered with the lock held. */
        text_check work = {.given = foreign};
        jibe_error *error = arena_try(&work.memory, check_text, &work);
        arena_free(&work.memory);
        TRY(error);
    }
    overload *added = NULL;
    registry_lock();
    jibe_error *error = overload_add_other(op, target, read_foreign, foreign, &added);
    error = registration_finish((jibe_registration *)added, error, foreign->context,
                                foreign->release, registration);
    registry_unlock();
    jibe_collect();
    return error;
}
