/* Giving each floating instruction its place: where it is first needed, or else before the
 * outermost loop that it does not depend on. */
#include "jit/llvm/lower/lower.h"
#include "jit/runtime/helpers/helpers.h"

static LLVMValueRef emit_leaf(lowering *self, const inst *leaf) {
    LLVMTypeRef type = machine_type(self, leaf->type);
    LLVMValueRef *storage = &self->table[leaf->id].storage;
    switch (leaf->op) {
    case OP_CONSTANT:
        if (kind_is_float(leaf->type)) {
            return LLVMConstReal(type, leaf->real);
        }
        return leaf->integer ? constant_like(LLVMConstNull(type), leaf->integer)
                             : LLVMConstNull(type);
    case OP_SYMBOL: return symbol_named(self, leaf->name);
    case OP_BYTES: return *storage ? *storage : (*storage = constant_bytes(self, leaf));
    case OP_SLOT: {
        LLVMValueRef offset =
            LLVMConstInt(self->i64, (uint64_t)leaf->integer * sizeof(buffer_slot), false);
        return LLVMBuildGEP2(self->builder, self->i8, self->slots, &offset, 1, "");
    }
    default: return scratch_memory(self, leaf);
    }
}

static const emitted *place(lowering *self, const inst *wanted, view how);

static LLVMValueRef emit_floating(lowering *self, const inst *wanted, view how, bool is_hoisted) {
    if (how == VIEW_ALL_LANES) {
        return splat(self, lower_value(self, wanted), (unsigned)self->lanes);
    }
    if (wanted->count == 0) {
        return emit_leaf(self, wanted);
    }
    LLVMValueRef args[3] = {0};
    for (size_t i = 0; i < wanted->count; i++) {
        args[i] = self->table[wanted->args[i]->id].views[how].value;
    }
    unsigned lanes = 0;
    for (size_t i = 0; i < wanted->count; i++) {
        lanes |= lanes_of(args[i]);
    }
    for (size_t i = wanted->op == OP_OFFSET; lanes && i < wanted->count; i++) {
        args[i] = self->table[wanted->args[i]->id].views[VIEW_ALL_LANES].value;
    }
    if (wanted->op == OP_MATH) {
        return emit_math(self, wanted, args,
                         lanes && !is_hoisted && self->is_divergent ? active_lanes(self) : NULL);
    }
    return emit_operation(self, wanted, args);
}

/* Places the operands, and returns how many loops the deepest of them is in. */
static int place_operands(lowering *self, const inst *wanted, view how) {
    if (how == VIEW_ALL_LANES) {
        return place(self, wanted, VIEW_NATURAL)->depth;
    }
    int depth = 0;
    bool has_lanes = false;
    for (size_t i = 0; i < wanted->count; i++) {
        const emitted *operand = place(self, wanted->args[i], how);
        depth = operand->depth > depth ? operand->depth : depth;
        has_lanes |= lanes_of(operand->value) != 0;
    }
    for (size_t i = wanted->op == OP_OFFSET; has_lanes && i < wanted->count; i++) {
        const emitted *operand = place(self, wanted->args[i], VIEW_ALL_LANES);
        depth = operand->depth > depth ? operand->depth : depth;
    }
    return depth;
}

static const emitted *place(lowering *self, const inst *wanted, view how) {
    lowered *entry = &self->table[wanted->id];
    emitted *slot = &entry->views[how];
    bool is_open = slot->scope && slot->scope->is_open;
    if (is_open && slot->scope->function == self->function) {
        return slot;
    }
    if (is_open && how == VIEW_NATURAL && !LLVMIsConstant(slot->value)) {
        if (self->captures) {
            *slot = (emitted){.value = capture(self, wanted), .scope = self->outermost};
        } else {
            frame_import(self, wanted);
        }
        return slot;
    }
    if (entry->is_hoisted) {
        *slot = *place(self, wanted->args[0], how);
        slot->scope = self->scope;
        return slot;
    }
    if (how == VIEW_FIRST_LANE &&
        (!ir_is_floating(wanted) || ir_predates(wanted, self->vector_loop))) {
        *slot = *place(self, wanted, VIEW_NATURAL);
        return slot;
    }
    int depth = place_operands(self, wanted, how);
    const level *target = NULL;
    for (const level *outer = self->level; outer && outer->depth > depth && !self->is_cold;
         outer = outer->outer) {
        target = outer;
    }
    LLVMBasicBlockRef current = LLVMGetInsertBlock(self->builder);
    if (target) {
        LLVMPositionBuilderBefore(self->builder, LLVMGetBasicBlockTerminator(target->preheader));
    }
    const origin *user = debug_locate(self, wanted->origin);
    LLVMValueRef value = emit_floating(self, wanted, how, target != NULL);
    debug_locate(self, user);
    LLVMPositionBuilderAtEnd(self->builder, current);
    *slot = (emitted){.value = value,
                      .scope = target ? target->scope : self->scope,
                      .depth = target ? target->depth - 1 : current_depth(self)};
    /* The number of lanes, and so the form of a vector, is particular to one loop. */
    if (how == VIEW_ALL_LANES && slot->depth < self->vector_depth) {
        slot->scope = self->vector_scope;
    }
    return slot;
}

LLVMValueRef lower_view(lowering *self, const inst *wanted, view how) {
    return place(self, wanted, how)->value;
}

int depth_of(lowering *self, const inst *wanted) {
    return place(self, wanted, VIEW_NATURAL)->depth;
}
