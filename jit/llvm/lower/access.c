/* Loads and stores. Nothing is assumed to be aligned, and a Boolean in memory is a byte. */
#include "jit/llvm/lower/lower.h"

#include <stdlib.h>

static LLVMValueRef unaligned(LLVMValueRef access) {
    LLVMSetAlignment(access, 1);
    return access;
}

static LLVMValueRef offset_by(lowering *self, LLVMValueRef pointer, LLVMValueRef bytes) {
    return LLVMBuildGEP2(self->builder, self->i8, pointer, &bytes, 1, "");
}

/* Reads `type` from `address`, or with `stored` writes that, in the lanes of `mask` if there is
 * one. */
static LLVMValueRef transfer(lowering *self, LLVMTypeRef type, LLVMValueRef address,
                             LLVMValueRef stored, LLVMValueRef mask) {
    static const char *const names[2][2] = {{"llvm.masked.load", "llvm.masked.store"},
                                            {"llvm.masked.gather", "llvm.masked.scatter"}};
    bool is_scattered = lanes_of(address) != 0;
    if (!mask && !is_scattered) {
        return unaligned(stored ? LLVMBuildStore(self->builder, stored, address)
                                : LLVMBuildLoad2(self->builder, type, address, ""));
    }
    LLVMValueRef called = intrinsic(self, names[is_scattered][stored != NULL], 2,
                                    (LLVMTypeRef[]){type, LLVMTypeOf(address)});
    LLVMValueRef args[4] = {stored};
    unsigned count = stored != NULL;
    args[count++] = address;
    if (LLVMCountParams(called) == 4) { /* before LLVM 22, the alignment was an operand */
        args[count++] = LLVMConstInt(self->i32, 1, false);
    }
    args[count++] = mask ? mask : LLVMConstAllOnes(shaped_like(self->i1, address));
    if (!stored) {
        args[count++] = LLVMConstNull(type);
    }
    LLVMValueRef call =
        LLVMBuildCall2(self->builder, LLVMGlobalGetValueType(called), called, args, count, "");
    /* LLVM 22's instcombine moves a masked load down to a select on the same mask, even past a
     * store. A freeze hides the load from it, and costs nothing. */
    return stored ? call : LLVMBuildFreeze(self->builder, call, "");
}

enum { STRIDE, LANES };

static int position_of_lane(int lane, const int *spacing) {
    return abs(spacing[STRIDE]) * (spacing[STRIDE] > 0 ? lane : spacing[LANES] - 1 - lane);
}

/* A position between two lanes' elements takes the first lane of the second operand. */
static int lane_at_position(int position, const int *spacing) {
    int size = abs(spacing[STRIDE]), lane = position / size;
    if (position % size != 0 || lane >= spacing[LANES]) {
        return spacing[LANES];
    }
    return spacing[STRIDE] > 0 ? lane : spacing[LANES] - 1 - lane;
}

static void prefetch_ahead(lowering *self, LLVMValueRef address, int stride) {
    enum { DISTANCE = 2048, READ = 0, KEEP_CLOSE = 3, DATA = 1 };
    LLVMValueRef distance =
        LLVMConstInt(self->i64, (uint64_t)(stride < 0 ? -DISTANCE : DISTANCE), true);
    call_intrinsic(self, "llvm.prefetch", 4,
                   (LLVMValueRef[]){offset_by(self, address, distance),
                                    LLVMConstInt(self->i32, READ, false),
                                    LLVMConstInt(self->i32, KEEP_CLOSE, false),
                                    LLVMConstInt(self->i32, DATA, false)});
}

/* Elements that are a few apart, or in reverse, come from one wide masked access and a shuffle. */
static LLVMValueRef transfer_strided(lowering *self, const inst *access, LLVMTypeRef element,
                                     LLVMValueRef stored, LLVMValueRef mask) {
    int stride = (int)access->integer, spacing[] = {stride, access->lanes};
    unsigned lanes = access->lanes, width = lanes * (unsigned)(abs(stride) == 3 ? 4 : abs(stride));
    LLVMValueRef address = value_of(self, access->args[0]);
    if (stride < 0) {
        int64_t back = (int64_t)stride * (access->lanes - 1);
        LLVMValueRef count = LLVMConstInt(self->i64, (uint64_t)back, true);
        address = LLVMBuildGEP2(self->builder, element, address, &count, 1, "");
    }
    if (mask || width != lanes) {
        LLVMTypeRef mask_type = LLVMVectorType(self->i1, lanes);
        mask = shuffle(self, mask ? mask : LLVMConstAllOnes(mask_type), LLVMConstNull(mask_type),
                       width, lane_at_position, spacing);
    }
    stored = stored ? shuffle(self, stored, LLVMGetPoison(LLVMTypeOf(stored)), width,
                              lane_at_position, spacing)
                    : NULL;
    LLVMValueRef wide = transfer(self, LLVMVectorType(element, width), address, stored, mask);
    return stored ? wide : shuffle(self, wide, wide, lanes, position_of_lane, spacing);
}

LLVMValueRef lower_access(lowering *self, const inst *access) {
    bool stores = access->op == OP_STORE;
    jibe_kind type = stores ? access->args[1]->type : access->type;
    LLVMTypeRef element = type == JIBE_BOOL ? self->i8 : machine_type(self, type);
    LLVMTypeRef whole = access->lanes ? LLVMVectorType(element, access->lanes) : element;
    LLVMValueRef address = value_of(self, access->args[0]);
    LLVMValueRef stored = stores ? value_of(self, access->args[1]) : NULL;
    LLVMValueRef mask = ir_mask_of(access) ? value_of(self, ir_mask_of(access)) : NULL;
    if (stores && type == JIBE_BOOL) {
        stored = LLVMBuildZExt(self->builder, stored, whole, "");
    }
    if (access->flags & INST_PREFETCHES) {
        prefetch_ahead(self, address, (int)access->integer);
    }
    LLVMValueRef result = access->lanes && !lanes_of(address) && access->integer != 1
                              ? transfer_strided(self, access, element, stored, mask)
                              : transfer(self, whole, address, stored, mask);
    return !stores && type == JIBE_BOOL ? LLVMBuildIsNotNull(self->builder, result, "") : result;
}
