/* The variables that a vector loop carries: each lane keeps its own, and they are combined when
 * the lanes stop. A variable's `storage` holds the scalar, and its `lane_storage` the lanes'. For a
 * variable that is replaced rather than accumulated, its `set` keeps the iteration that did it. */
#include "jit/llvm/lower/lower.h"

LLVMValueRef carry_identity(LLVMValueRef start, const carry *carried) {
    if (carried->kind != CARRY_REDUCTION ||
        (carried->op != OP_ADD && carried->op != OP_MULTIPLY && carried->op != OP_XOR)) {
        return NULL;
    }
    if (carried->op == OP_MULTIPLY) {
        return constant_like(start, 1);
    }
    return kind_is_float(carried->variable->type) ? LLVMConstReal(LLVMTypeOf(start), -0.0)
                                                  : constant_like(start, 0);
}

static bool keeps_iteration(const carry *carried) {
    return carried->kind == CARRY_LAST || carried->kind == CARRY_BEST;
}

void carries_begin(lowering *self, const loop_plan *plan) {
    unsigned lanes = (unsigned)self->lanes;
    for (size_t i = 0; i < plan->carries.count; i++) {
        const carry *carried = &plan->carries.items[i];
        LLVMValueRef start = read_variable(self, carried->variable);
        LLVMValueRef neutral = carry_identity(start, carried),
                     spread = splat(self, neutral ? neutral : start, lanes);
        if (neutral) {
            spread =
                LLVMBuildInsertElement(self->builder, spread, start, LLVMConstNull(self->i32), "");
        }
        LLVMBuildStore(self->builder, spread, lane_storage(self, carried->variable));
        if (keeps_iteration(carried)) {
            LLVMTypeRef type = LLVMVectorType(self->i64, lanes);
            self->table[carried->set->id].storage = new_alloca(self, type);
            LLVMBuildStore(self->builder, LLVMConstAllOnes(type),
                           self->table[carried->set->id].storage);
        }
    }
}

void carries_note_iteration(lowering *self, const loop_plan *plan) {
    LLVMBuilderRef builder = self->builder;
    for (size_t i = 0; i < plan->carries.count; i++) {
        const carry *carried = &plan->carries.items[i];
        if (!keeps_iteration(carried)) {
            continue;
        }
        LLVMValueRef updated = active_lanes(self), when = self->table[carried->set->id].storage;
        if (carried->condition) {
            updated = LLVMBuildAnd(builder, updated,
                                   lower_view(self, carried->condition, VIEW_ALL_LANES), "");
        }
        /* The chunk's start is enough: among equals, the lane itself breaks the tie. */
        LLVMValueRef chunk = splat(self, lower_view(self, self->vector_loop, VIEW_FIRST_LANE),
                                   (unsigned)self->lanes);
        LLVMBuildStore(builder,
                       LLVMBuildSelect(builder, updated, chunk, read_alloca(self, when), ""), when);
    }
}

static LLVMValueRef reduce_lanes(lowering *self, opcode op, jibe_kind type, LLVMValueRef vector) {
    for (unsigned half = lanes_of(vector) / 2; half > 0; half /= 2) {
        vector = emit_arithmetic(self, op, type, lanes_from(self, vector, 0, half),
                                 lanes_from(self, vector, (int)half, half));
    }
    return LLVMBuildExtractElement(self->builder, vector, LLVMConstNull(self->i32), "");
}

/* The lanes that hold the extreme of `vector`. A NaN is in all lanes or none. */
static LLVMValueRef extreme_lanes(lowering *self, opcode op, jibe_kind type, LLVMValueRef vector) {
    LLVMValueRef extreme = splat(self, reduce_lanes(self, op, type, vector), lanes_of(vector));
    return kind_is_float(type) ? LLVMBuildFCmp(self->builder, LLVMRealUEQ, vector, extreme, "")
                               : LLVMBuildICmp(self->builder, LLVMIntEQ, vector, extreme, "");
}

/* The lane whose value a scalar loop would have ended with. */
static LLVMValueRef winning_lane(lowering *self, const carry *carried) {
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef when = read_alloca(self, self->table[carried->set->id].storage);
    bool first_wins = carried->kind == CARRY_BEST && carried->condition->op == OP_LESS;
    if (carried->kind == CARRY_BEST) {
        LLVMValueRef values = read_alloca(self, lane_storage(self, carried->variable));
        when = LLVMBuildSelect(builder,
                               extreme_lanes(self, carried->op, carried->variable->type, values),
                               when, constant_like(when, first_wins ? INT64_MAX : INT64_MIN), "");
    }
    LLVMValueRef bits =
        lane_bits(self, extreme_lanes(self, first_wins ? OP_MINIMUM : OP_MAXIMUM, JIBE_I64, when));
    LLVMValueRef args[] = {LLVMBuildZExt(builder, bits, self->i64, ""), LLVMConstAllOnes(self->i1)};
    return first_wins ? call_intrinsic(self, "llvm.cttz", 2, args)
                      : LLVMBuildSub(builder, constant_like(args[0], 63),
                                     call_intrinsic(self, "llvm.ctlz", 2, args), "");
}

void carries_end(lowering *self, const loop_plan *plan) {
    LLVMValueRef *winners = ARENA_ARRAY(self->code->memory, LLVMValueRef, plan->carries.count + 1);
    for (size_t i = 0; i < plan->carries.count; i++) {
        winners[i] = keeps_iteration(&plan->carries.items[i])
                         ? winning_lane(self, &plan->carries.items[i])
                         : NULL;
    }
    for (size_t i = 0; i < plan->carries.count; i++) {
        const carry *carried = &plan->carries.items[i];
        LLVMValueRef values = read_alloca(self, lane_storage(self, carried->variable));
        LLVMValueRef lane = winners[carried->kind == CARRY_COMPANION ? carried->leader : i];
        LLVMBuildStore(self->builder,
                       lane ? LLVMBuildExtractElement(self->builder, values, lane, "")
                            : reduce_lanes(self, carried->op, carried->variable->type, values),
                       variable_storage(self, carried->variable));
    }
}
