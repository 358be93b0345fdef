/* Operands. One that has no place is a constant, or storage that is made when it is first used. */
#include "jit/llvm/lower/lower.h"

enum { MAX_LANES = 64 };

LLVMTypeRef type_of(const lowering *self, const inst *value) {
    LLVMTypeRef element = machine_type(self, value->type);
    return value->lanes ? LLVMVectorType(element, value->lanes) : element;
}

static LLVMValueRef emit_constant(lowering *self, const inst *constant) {
    LLVMTypeRef type = machine_type(self, constant->type);
    if (constant->type == TYPE_POINTER) {
        return LLVMConstIntToPtr(LLVMConstInt(self->i64, (uint64_t)constant->integer, false), type);
    }
    return kind_is_float(constant->type) ? LLVMConstReal(type, constant->real)
                                         : constant_like(LLVMConstNull(type), constant->integer);
}

static LLVMValueRef emit_lane_numbers(const lowering *self, unsigned lanes) {
    LLVMValueRef numbers[MAX_LANES];
    for (unsigned lane = 0; lane < lanes; lane++) {
        numbers[lane] = LLVMConstInt(self->i64, lane, false);
    }
    return LLVMConstVector(numbers, lanes);
}

/* A variable may be read before it is set, on a path that then ignores the value. */
static LLVMValueRef emit_variable(lowering *self, const inst *variable) {
    LLVMValueRef storage = new_alloca(self, type_of(self, variable));
    LLVMBuildStore(self->entry_builder, LLVMConstNull(type_of(self, variable)), storage);
    return storage;
}

/* LLVM takes two symbols for two separate objects, but global arrays may overlap. So the address of
 * an array's data is read from memory, in a way that LLVM cannot see through. */
static LLVMValueRef emit_array_data(lowering *self, const inst *data) {
    LLVMValueRef holder = private_constant(self, symbol_named(self, data->name));
    LLVMValueRef address = LLVMBuildLoad2(self->entry_builder, self->pointer, holder, "");
    LLVMSetVolatile(address, true);
    return address;
}

static LLVMValueRef emit_leaf(lowering *self, const inst *leaf) {
    switch (leaf->op) {
    case OP_CONSTANT: return splat(self, emit_constant(self, leaf), leaf->lanes);
    case OP_LANE_NUMBERS: return emit_lane_numbers(self, leaf->lanes);
    case OP_SYMBOL:
        return leaf->region ? emit_array_data(self, leaf) : symbol_named(self, leaf->name);
    case OP_BYTES: {
        LLVMValueRef bytes = constant_bytes(self, leaf);
        LLVMSetAlignment(bytes, sizeof(uint32_t)); /* the runtime may read wide characters there */
        return bytes;
    }
    case OP_VARIABLE: return emit_variable(self, leaf);
    default: return new_alloca(self, LLVMArrayType2(self->i64, ((uint64_t)leaf->integer + 7) / 8));
    }
}

LLVMValueRef value_of(lowering *self, const inst *operand) {
    lowered *known = &self->table[operand->id];
    if (!known->value || (operand->op == OP_SYMBOL && known->function != self->function)) {
        *known = (lowered){.value = emit_leaf(self, operand), .function = self->function};
    }
    return known->value;
}
