/* Float functions. A scalar goes through the same vector routine as a lane does, because libmvec
 * and libm round differently, and a result must not depend on whether its loop was vectorised. */
#include "jit/ir/math.h"
#include "jit/llvm/lower/lower.h"

static LLVMValueRef call_pure(lowering *self, const char *name, unsigned count,
                              LLVMValueRef *args) {
    LLVMValueRef call = call_named(self, name, LLVMTypeOf(args[0]), count, args);
    LLVMValueRef called = LLVMGetCalledValue(call);
    add_attribute(self, called, "memory"); /* with the value 0: it touches none */
    add_attribute(self, called, "willreturn");
    add_attribute(self, called, "nobuiltin");
    return call;
}

static LLVMValueRef each_lane(lowering *self, const char *name, unsigned count,
                              LLVMValueRef *args) {
    unsigned lanes = lanes_of(args[0]);
    LLVMValueRef result = lanes ? args[0] : call_pure(self, name, count, args), scalars[2] = {0};
    for (unsigned lane = 0; lane < lanes; lane++) {
        LLVMValueRef index = LLVMConstInt(self->i32, lane, false);
        for (unsigned i = 0; i < count; i++) {
            scalars[i] = LLVMBuildExtractElement(self->builder, args[i], index, "");
        }
        result = LLVMBuildInsertElement(self->builder, result,
                                        call_pure(self, name, count, scalars), index, "");
    }
    return result;
}

static int pick_same(int lane, const int *context) {
    (void)context;
    return lane;
}

/* Calls a routine that takes `width` lanes, however many the arguments have. */
static LLVMValueRef in_widths(lowering *self, const char *name, unsigned width, unsigned count,
                              LLVMValueRef *args) {
    unsigned lanes = lanes_of(args[0]);
    LLVMValueRef parts[2] = {0}, halves[2];
    if (lanes <= width) {
        for (unsigned i = 0; i < count; i++) {
            parts[i] = lanes ? lanes_from(self, args[i], 0, width) : splat(self, args[i], width);
        }
        LLVMValueRef result = call_pure(self, name, count, parts);
        return lanes ? lanes_from(self, result, 0, lanes)
                     : LLVMBuildExtractElement(self->builder, result, LLVMConstNull(self->i32), "");
    }
    for (unsigned half = 0; half < 2; half++) {
        for (unsigned i = 0; i < count; i++) {
            parts[i] = lanes_from(self, args[i], (int)(half * lanes / 2), lanes / 2);
        }
        halves[half] = in_widths(self, name, width, count, parts);
    }
    return shuffle(self, halves[0], halves[1], lanes, pick_same, NULL);
}

LLVMValueRef emit_math(lowering *self, const inst *operation, LLVMValueRef *args) {
    arena *memory = self->code->memory;
    const math_info *info = &math_functions[operation->integer];
    unsigned count = operation->count == 2 ? 2 : 1;
    const char *suffix = operation->type == JIBE_F32 ? "f" : "";
    if (info->source == MATH_INLINE) {
        return call_intrinsic(self, arena_format(memory, "llvm.%s", info->name), count, args);
    }
    unsigned width = (unsigned)(self->options->vector_math_bits / kind_bits(operation->type));
    if (info->source == MATH_SCALAR || width == 0) {
        return each_lane(self, arena_format(memory, "%s%s", info->name, suffix), count, args);
    }
    if (operation->integer == MATH_pow && self->options->vector_math_bits == 512) {
        return in_widths(self, arena_format(memory, "jibe_rt_pow%s_512", suffix), width, count,
                         args);
    }
    const char *name = arena_format(memory, "%s%u%s_%s%s", self->options->vector_math_prefix, width,
                                    count == 2 ? "vv" : "v", info->name, suffix);
    return in_widths(self, name, width, count, args);
}
