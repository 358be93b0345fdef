/* The pure operations, on scalars and vectors alike. None of them branches or can trap. */
#include "jit/llvm/lower/lower.h"

#include <math.h>

static LLVMValueRef compare_to(lowering *self, LLVMIntPredicate predicate, LLVMValueRef left,
                               int64_t right) {
    return LLVMBuildICmp(self->builder, predicate, left, constant_like(left, right), "");
}

static LLVMValueRef select_constant(lowering *self, LLVMValueRef condition, int64_t chosen,
                                    LLVMValueRef otherwise) {
    return LLVMBuildSelect(self->builder, condition, constant_like(otherwise, chosen), otherwise,
                           "");
}

static LLVMValueRef emit_comparison(lowering *self, opcode op, jibe_kind type, LLVMValueRef left,
                                    LLVMValueRef right) {
    int which = (int)op - OP_EQUAL;
    if (kind_is_float(type)) {
        static const LLVMRealPredicate ordered[] = {LLVMRealOEQ, LLVMRealOLT, LLVMRealOLE};
        return LLVMBuildFCmp(self->builder, ordered[which], left, right, "");
    }
    static const LLVMIntPredicate by_sign[2][3] = {{LLVMIntEQ, LLVMIntULT, LLVMIntULE},
                                                   {LLVMIntEQ, LLVMIntSLT, LLVMIntSLE}};
    return LLVMBuildICmp(self->builder, by_sign[kind_is_signed(type)][which], left, right, "");
}

static LLVMValueRef emit_extreme(lowering *self, opcode op, jibe_kind type, LLVMValueRef left,
                                 LLVMValueRef right) {
    LLVMBuilderRef builder = self->builder;
    if (!kind_is_float(type)) {
        static const char *const names[2][2] = {{"llvm.umin", "llvm.umax"},
                                                {"llvm.smin", "llvm.smax"}};
        return call_intrinsic(self, names[kind_is_signed(type)][op == OP_MAXIMUM], 2,
                              (LLVMValueRef[]){left, right});
    }
    LLVMValueRef wins =
        LLVMBuildFCmp(builder, op == OP_MAXIMUM ? LLVMRealOGT : LLVMRealOLT, left, right, "");
    return LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, left, left, ""), left,
                           LLVMBuildSelect(builder, wins, left, right, ""), "");
}

static LLVMOpcode machine_opcode(opcode op, bool is_float) {
    switch (op) {
    case OP_ADD: return is_float ? LLVMFAdd : LLVMAdd;
    case OP_SUBTRACT: return is_float ? LLVMFSub : LLVMSub;
    case OP_MULTIPLY: return is_float ? LLVMFMul : LLVMMul;
    case OP_AND: return LLVMAnd;
    case OP_OR: return LLVMOr;
    case OP_XOR: return LLVMXor;
    default: return LLVMFDiv;
    }
}

LLVMValueRef emit_arithmetic(lowering *self, opcode op, jibe_kind type, LLVMValueRef left,
                             LLVMValueRef right) {
    if (op == OP_MINIMUM || op == OP_MAXIMUM) {
        return emit_extreme(self, op, type, left, right);
    }
    if (op >= OP_EQUAL) {
        return emit_comparison(self, op, type, left, right);
    }
    return LLVMBuildBinOp(self->builder, machine_opcode(op, kind_is_float(type)), left, right, "");
}

/* The machine traps on a divisor of 0, and of -1 with the least dividend, so both are replaced. */
static LLVMValueRef emit_division(lowering *self, const inst *operation, LLVMValueRef left,
                                  LLVMValueRef right) {
    LLVMBuilderRef builder = self->builder;
    const inst *divisor = operation->args[1];
    bool is_quotient = operation->op == OP_DIVIDE;
    bool is_plain = ir_is_constant(divisor) && divisor->integer != 0 && divisor->integer != -1;
    bool is_signed =
        kind_is_signed(operation->type) && (operation->args[0]->low < 0 || divisor->low < 0);
    LLVMValueRef is_zero = compare_to(self, LLVMIntEQ, right, 0);
    LLVMValueRef is_minus_one = compare_to(self, LLVMIntEQ, right, -1);
    LLVMValueRef safe = is_plain ? right : select_constant(self, is_zero, 1, right), result;
    if (is_signed) {
        safe = is_plain ? safe : select_constant(self, is_minus_one, 1, safe);
        LLVMValueRef rest = LLVMBuildSRem(builder, left, safe, "");
        LLVMValueRef rounded_up =
            divisor->low > 0
                ? compare_to(self, LLVMIntSLT, rest, 0)
                : LLVMBuildAnd(
                      builder, compare_to(self, LLVMIntNE, rest, 0),
                      compare_to(self, LLVMIntSLT, LLVMBuildXor(builder, rest, safe, ""), 0), "");
        if (!is_quotient) {
            return LLVMBuildSelect(builder, rounded_up, LLVMBuildAdd(builder, rest, safe, ""), rest,
                                   "");
        }
        result = LLVMBuildSub(builder, LLVMBuildSDiv(builder, left, safe, ""),
                              LLVMBuildZExt(builder, rounded_up, LLVMTypeOf(left), ""), "");
        if (!is_plain && divisor->low < 0) {
            result =
                LLVMBuildSelect(builder, is_minus_one, LLVMBuildNeg(builder, left, ""), result, "");
        }
    } else {
        result = LLVMBuildBinOp(builder, is_quotient ? LLVMUDiv : LLVMURem, left, safe, "");
    }
    return is_plain || !is_quotient ? result : select_constant(self, is_zero, 0, result);
}

static LLVMValueRef emit_shift(lowering *self, const inst *operation, LLVMValueRef left,
                               LLVMValueRef right) {
    int bits = kind_bits(operation->type);
    LLVMOpcode op = LLVMShl;
    if (operation->op == OP_SHIFT_RIGHT) {
        op = kind_is_signed(operation->type) ? LLVMAShr : LLVMLShr;
    }
    if (range_within(operation->args[1], 0, bits - 1)) {
        return LLVMBuildBinOp(self->builder, op, left, right, "");
    }
    LLVMValueRef is_far = compare_to(self, LLVMIntUGE, right, bits);
    return op == LLVMAShr ? LLVMBuildAShr(self->builder, left,
                                          select_constant(self, is_far, bits - 1, right), "")
                          : select_constant(self, is_far, 0,
                                            LLVMBuildBinOp(self->builder, op, left, right, ""));
}

static LLVMValueRef emit_overflows(lowering *self, opcode op, jibe_kind type, LLVMValueRef left,
                                   LLVMValueRef right) {
    static const char *const names[2][3] = {
        {"llvm.uadd.with.overflow", "llvm.usub.with.overflow", "llvm.umul.with.overflow"},
        {"llvm.sadd.with.overflow", "llvm.ssub.with.overflow", "llvm.smul.with.overflow"}};
    LLVMValueRef pair = call_intrinsic(self, names[kind_is_signed(type)][op - OP_ADD], 2,
                                       (LLVMValueRef[]){left, right});
    return LLVMBuildExtractValue(self->builder, pair, 1, "");
}

static LLVMValueRef emit_overflow_test(lowering *self, const inst *operation, LLVMValueRef *args) {
    const inst *addend = operation->args[1];
    if (operation->op == OP_ADD_OVERFLOWS && addend->type == JIBE_I64 && ir_is_constant(addend)) {
        return addend->integer < 0
                   ? compare_to(self, LLVMIntSLT, args[0], INT64_MIN - addend->integer)
                   : compare_to(self, LLVMIntSGT, args[0], INT64_MAX - addend->integer);
    }
    return emit_overflows(self, (opcode)(operation->op - OP_ADD_OVERFLOWS + OP_ADD), addend->type,
                          args[0], args[1]);
}

/* LLVM's saturating conversions go one lane at a time on x86, and these selects do not. */
static LLVMValueRef emit_saturating(lowering *self, jibe_kind type, LLVMValueRef number) {
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef target = shaped_like(machine_type(self, type), number);
    bool is_signed = kind_is_signed(type);
    int64_t low, high;
    range_of_type(type, &low, &high);
    LLVMTypeRef real =
        lanes_of(number) ? LLVMGetElementType(LLVMTypeOf(number)) : LLVMTypeOf(number);
    LLVMValueRef end =
        splat(self, LLVMConstReal(real, ldexp(1, kind_bits(type) - is_signed)), lanes_of(number));
    LLVMValueRef start = constant_like(number, is_signed ? low : 0);
    LLVMValueRef result =
        LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI, number, target, "");
    result = select_constant(self, LLVMBuildFCmp(builder, LLVMRealOGE, number, end, ""),
                             is_signed ? high : -1, result);
    result = select_constant(self, LLVMBuildFCmp(builder, LLVMRealULE, number, start, ""),
                             is_signed ? low : 0, result);
    return is_signed ? select_constant(
                           self, LLVMBuildFCmp(builder, LLVMRealUNO, number, number, ""), 0, result)
                     : result;
}

static LLVMValueRef emit_conversion(lowering *self, const inst *operation, LLVMValueRef operand) {
    jibe_kind from = operation->args[0]->type, to = operation->type;
    LLVMTypeRef target = shaped_like(machine_type(self, to), operand);
    if (operation->flags & INST_EXACT) {
        LLVMOpcode op = kind_is_signed(to) ? LLVMFPToSI : LLVMFPToUI;
        return LLVMBuildFreeze(self->builder, LLVMBuildCast(self->builder, op, operand, target, ""),
                               "");
    }
    if (kind_is_float(from)) {
        return kind_is_float(to) ? LLVMBuildFPCast(self->builder, operand, target, "")
                                 : emit_saturating(self, to, operand);
    }
    if (kind_is_float(to)) {
        return LLVMBuildCast(self->builder, kind_is_signed(from) ? LLVMSIToFP : LLVMUIToFP, operand,
                             target, "");
    }
    return LLVMBuildIntCast2(self->builder, operand, target, kind_is_signed(from), "");
}

LLVMValueRef emit_operation(lowering *self, const inst *operation, LLVMValueRef *args) {
    LLVMBuilderRef builder = self->builder;
    jibe_kind type = operation->args[0]->type;
    switch (operation->op) {
    case OP_MATH: return emit_math(self, operation, args);
    case OP_NEGATE: return LLVMBuildFNeg(builder, args[0], "");
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT: return emit_shift(self, operation, args[0], args[1]);
    case OP_ADD_OVERFLOWS:
    case OP_SUBTRACT_OVERFLOWS:
    case OP_MULTIPLY_OVERFLOWS: return emit_overflow_test(self, operation, args);
    case OP_OUTSIDE: return LLVMBuildICmp(builder, LLVMIntUGE, args[0], args[1], "");
    case OP_WRAP:
        return LLVMBuildSelect(builder, compare_to(self, LLVMIntSLT, args[0], 0),
                               LLVMBuildAdd(builder, args[0], args[1], ""), args[0], "");
    case OP_SELECT: return LLVMBuildSelect(builder, args[0], args[1], args[2], "");
    case OP_CONVERT: return emit_conversion(self, operation, args[0]);
    case OP_BITCAST:
        return LLVMBuildCast(builder,
                             type == TYPE_POINTER              ? LLVMPtrToInt
                             : operation->type == TYPE_POINTER ? LLVMIntToPtr
                                                               : LLVMBitCast,
                             args[0], shaped_like(machine_type(self, operation->type), args[0]),
                             "");
    case OP_OFFSET: return LLVMBuildGEP2(builder, self->i8, args[0], &args[1], 1, "");
    default: break;
    }
    if ((operation->op == OP_DIVIDE || operation->op == OP_REMAINDER) && !kind_is_float(type)) {
        return emit_division(self, operation, args[0], args[1]);
    }
    if (operation->flags & INST_NO_WRAP) {
        return LLVMBuildNSWAdd(builder, args[0], args[1], "");
    }
    LLVMValueRef result = emit_arithmetic(self, operation->op, type, args[0], args[1]);
    if ((operation->flags & INST_FAST_MATH) && LLVMIsAInstruction(result)) {
        /* Not "no NaNs" or "no infinities", which would turn such a value into undefined behaviour.
         */
        LLVMSetFastMathFlags(result, LLVMFastMathAllowReassoc | LLVMFastMathNoSignedZeros |
                                         LLVMFastMathAllowReciprocal | LLVMFastMathAllowContract);
    }
    return result;
}
