/* The pure operations that move values between lanes (jit/ir/lanes.h). */
#include "jit/llvm/lower/lower.h"

static int pick_interleaved(int position, const int *lanes) {
    return position / 2 + position % 2 * *lanes;
}

static int pick_alternate(int lane, const int *first) {
    return 2 * lane + *first;
}

static LLVMValueRef emit_first_lanes(lowering *self, const inst *mask, LLVMValueRef count) {
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef ones = LLVMConstAllOnes(self->i64);
    LLVMValueRef bits = LLVMBuildNot(builder, LLVMBuildShl(builder, ones, count, ""), "");
    if (!(mask->flags & INST_EXACT)) {
        LLVMValueRef is_fewer =
            LLVMBuildICmp(builder, LLVMIntSLT, count, constant_like(count, mask->lanes), "");
        bits = LLVMBuildSelect(builder, is_fewer, bits, ones, "");
    }
    bits = LLVMBuildTrunc(builder, bits, LLVMIntTypeInContext(self->context, mask->lanes), "");
    return LLVMBuildBitCast(builder, bits, type_of(self, mask), "");
}

static LLVMValueRef emit_reduction(lowering *self, opcode op, jibe_kind type, LLVMValueRef vector) {
    for (unsigned half = lanes_of(vector) / 2; half > 0; half /= 2) {
        LLVMValueRef low = lanes_from(self, vector, 0, half);
        vector = emit_arithmetic(self, op, type, low, lanes_from(self, vector, (int)half, half));
    }
    return LLVMBuildExtractElement(self->builder, vector, LLVMConstNull(self->i32), "");
}

static LLVMValueRef lane_bits(lowering *self, LLVMValueRef mask) {
    return LLVMBuildBitCast(self->builder, mask,
                            LLVMIntTypeInContext(self->context, lanes_of(mask)), "");
}

static LLVMValueRef emit_find_lane(lowering *self, LLVMValueRef mask, bool last) {
    LLVMValueRef args[] = {LLVMBuildZExt(self->builder, lane_bits(self, mask), self->i64, ""),
                           LLVMConstAllOnes(self->i1)};
    LLVMValueRef zeros = call_intrinsic(self, last ? "llvm.ctlz" : "llvm.cttz", 2, args);
    return last ? LLVMBuildSub(self->builder, constant_like(zeros, 63), zeros, "") : zeros;
}

LLVMValueRef emit_across_lanes(lowering *self, const inst *operation, LLVMValueRef *args) {
    unsigned lanes = operation->lanes;
    switch (operation->op) {
    case OP_BROADCAST:
        return lanes_of(args[0]) ? lanes_from(self, args[0], 0, lanes)
                                 : splat(self, args[0], lanes);
    case OP_FIRST_LANES: return emit_first_lanes(self, operation, args[0]);
    case OP_INTERLEAVE:
        return shuffle(self, args[0], args[1], lanes, pick_interleaved, &(int){(int)lanes / 2});
    case OP_ALTERNATE:
        return shuffle(self, args[0], args[0], lanes, pick_alternate,
                       &(int){(int)operation->integer});
    case OP_EXTRACT: return LLVMBuildExtractElement(self->builder, args[0], args[1], "");
    case OP_REDUCE:
        return emit_reduction(self, (opcode)operation->integer, operation->type, args[0]);
    case OP_ANY: return LLVMBuildIsNotNull(self->builder, lane_bits(self, args[0]), "");
    default: return emit_find_lane(self, args[0], operation->integer);
    }
}
