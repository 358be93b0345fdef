/* Small conveniences over LLVM's builder. */
#include "jit/llvm/lower/lower.h"

#include <string.h>

enum { MAX_SHUFFLE_LANES = 512 };

LLVMTypeRef machine_type(const lowering *self, jibe_kind type) {
    switch (type) {
    case JIBE_BOOL: return self->i1;
    case JIBE_F32: return LLVMFloatTypeInContext(self->context);
    case JIBE_F64: return LLVMDoubleTypeInContext(self->context);
    case TYPE_POINTER: return self->pointer;
    case TYPE_VOID: return LLVMVoidTypeInContext(self->context);
    default: return LLVMIntTypeInContext(self->context, (unsigned)kind_bits(type));
    }
}

unsigned lanes_of(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 0;
}

LLVMTypeRef shaped_like(LLVMTypeRef element, LLVMValueRef model) {
    unsigned lanes = lanes_of(model);
    return lanes ? LLVMVectorType(element, lanes) : element;
}

LLVMValueRef constant_like(LLVMValueRef model, int64_t number) {
    unsigned lanes = lanes_of(model);
    LLVMTypeRef type = lanes ? LLVMGetElementType(LLVMTypeOf(model)) : LLVMTypeOf(model);
    LLVMValueRef copies[MAX_SHUFFLE_LANES];
    if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind) {
        uint64_t bits = UINT64_MAX >> (64 - LLVMGetIntTypeWidth(type));
        copies[0] = LLVMConstInt(type, (uint64_t)number & bits, false);
    } else {
        copies[0] = LLVMConstReal(type, (double)number);
    }
    for (unsigned i = 1; i < lanes; i++) {
        copies[i] = copies[0];
    }
    return lanes ? LLVMConstVector(copies, lanes) : copies[0];
}

LLVMValueRef splat(lowering *self, LLVMValueRef scalar, unsigned lanes) {
    if (lanes == 0 || lanes_of(scalar)) {
        return scalar;
    }
    LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), lanes));
    LLVMValueRef first =
        LLVMBuildInsertElement(self->builder, empty, scalar, LLVMConstNull(self->i32), "");
    return LLVMBuildShuffleVector(self->builder, first, empty,
                                  LLVMConstNull(LLVMVectorType(self->i32, lanes)), "");
}

LLVMValueRef shuffle(lowering *self, LLVMValueRef first, LLVMValueRef second, unsigned lanes,
                     int (*pick)(int lane, const int *context), const int *context) {
    LLVMValueRef picks[MAX_SHUFFLE_LANES];
    for (unsigned i = 0; i < lanes; i++) {
        picks[i] = LLVMConstInt(self->i32, (unsigned)pick((int)i, context), false);
    }
    return LLVMBuildShuffleVector(self->builder, first, second, LLVMConstVector(picks, lanes), "");
}

static int pick_onward(int lane, const int *context) {
    return (context[0] + lane) & (context[1] - 1); /* a count of lanes is a power of two */
}

/* Past the vector's end, the lanes start again. */
LLVMValueRef lanes_from(lowering *self, LLVMValueRef vector, int first, unsigned lanes) {
    return first == 0 && lanes == lanes_of(vector)
               ? vector
               : shuffle(self, vector, vector, lanes, pick_onward,
                         (int[]){first, (int)lanes_of(vector)});
}

LLVMValueRef new_alloca(lowering *self, LLVMTypeRef type) {
    return LLVMBuildAlloca(self->entry_builder, type, "");
}

LLVMValueRef read_alloca(lowering *self, LLVMValueRef variable) {
    return LLVMBuildLoad2(self->builder, LLVMGetAllocatedType(variable), variable, "");
}

LLVMBasicBlockRef new_block(lowering *self) {
    return LLVMAppendBasicBlockInContext(self->context, self->function, "");
}

/* Blocks are laid out in the order in which they are filled, which reads well and starts LLVM off
 * with a good layout. */
static void go_on_in(lowering *self, LLVMBasicBlockRef next) {
    LLVMMoveBasicBlockAfter(next, LLVMGetInsertBlock(self->builder));
    LLVMPositionBuilderAtEnd(self->builder, next);
}

void jump_to_and_go_on(lowering *self, LLVMBasicBlockRef target, LLVMBasicBlockRef next) {
    LLVMBuildBr(self->builder, target);
    go_on_in(self, next);
}

void continue_in(lowering *self, LLVMBasicBlockRef next) {
    jump_to_and_go_on(self, next, next);
}

void jump_if(lowering *self, LLVMValueRef condition, LLVMBasicBlockRef target) {
    LLVMBasicBlockRef next = new_block(self);
    if (condition) {
        LLVMBuildCondBr(self->builder, condition, target, next);
    } else {
        LLVMBuildBr(self->builder, target);
    }
    go_on_in(self, next);
}

void add_attribute(lowering *self, LLVMValueRef function, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(self->context, kind, 0));
}

LLVMValueRef call_named(lowering *self, const char *name, LLVMTypeRef result, unsigned count,
                        LLVMValueRef *args) {
    LLVMTypeRef *parameters = ARENA_ARRAY(self->code->memory, LLVMTypeRef, count + 1);
    for (unsigned i = 0; i < count; i++) {
        parameters[i] = LLVMTypeOf(args[i]);
    }
    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    LLVMValueRef called = LLVMGetNamedFunction(self->module, name);
    if (!called) {
        called = LLVMAddFunction(self->module, name, type);
        add_attribute(self, called, "nounwind");
        add_attribute(self, called, "nonlazybind"); /* a call through the table, with no stub */
    }
    return LLVMBuildCall2(self->builder, type, called, args, count, "");
}

LLVMValueRef intrinsic(lowering *self, const char *name, unsigned count, LLVMTypeRef *overloads) {
    return LLVMGetIntrinsicDeclaration(self->module, LLVMLookupIntrinsicID(name, strlen(name)),
                                       overloads, count);
}

LLVMValueRef call_intrinsic(lowering *self, const char *name, unsigned count, LLVMValueRef *args) {
    LLVMValueRef called = intrinsic(self, name, 1, (LLVMTypeRef[]){LLVMTypeOf(args[0])});
    return LLVMBuildCall2(self->builder, LLVMGlobalGetValueType(called), called, args, count, "");
}

void jump_if_likely(lowering *self, LLVMValueRef condition, LLVMBasicBlockRef target) {
    LLVMBasicBlockRef before = LLVMGetInsertBlock(self->builder);
    jump_if(self, condition, target);
    enum { TAKEN = 1000, NOT_TAKEN = 1 };
    static const char name[] = "branch_weights", kind[] = "prof";
    LLVMMetadataRef weights[] = {LLVMMDStringInContext2(self->context, name, sizeof name - 1),
                                 LLVMValueAsMetadata(LLVMConstInt(self->i32, TAKEN, false)),
                                 LLVMValueAsMetadata(LLVMConstInt(self->i32, NOT_TAKEN, false))};
    LLVMSetMetadata(
        LLVMGetBasicBlockTerminator(before),
        LLVMGetMDKindIDInContext(self->context, kind, sizeof kind - 1),
        LLVMMetadataAsValue(self->context, LLVMMDNodeInContext2(self->context, weights, 3)));
}

LLVMValueRef symbol_named(lowering *self, const char *name) {
    LLVMValueRef known = LLVMGetNamedGlobal(self->module, name);
    known = known ? known : LLVMGetNamedFunction(self->module, name);
    return known ? known : LLVMAddGlobal(self->module, self->i8, name);
}

LLVMValueRef private_constant(lowering *self, LLVMValueRef content) {
    LLVMValueRef global = LLVMAddGlobal(self->module, LLVMTypeOf(content), "");
    LLVMSetInitializer(global, content);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return global;
}

LLVMValueRef constant_bytes(lowering *self, const inst *bytes) {
    LLVMValueRef global = private_constant(
        self, LLVMConstStringInContext2(self->context, bytes->name, (size_t)bytes->integer, true));
    LLVMSetAlignment(global, 1);
    return global;
}
