/* Where variables and scratch memory live, and how a value reaches another function: through the
 * frame for a segment, and through the captures for a task. */
#include "jit/llvm/lower/lower.h"

/* The frame's owner makes it, before any segment can ask. */
LLVMValueRef frame_of(lowering *self, LLVMValueRef function) {
    frame *shared = self->frame;
    if (!shared->memory) {
        shared->memory =
            LLVMBuildArrayAlloca(self->entry_builder, self->i64, LLVMConstNull(self->i64), "");
    }
    return function == shared->owner ? shared->memory : LLVMGetParam(function, SEGMENT_FRAME);
}

static LLVMValueRef frame_address(lowering *self, LLVMBuilderRef builder, LLVMValueRef function,
                                  LLVMValueRef offset) {
    return LLVMBuildGEP2(builder, self->i64, frame_of(self, function), &offset, 1, "");
}

static LLVMValueRef reserve_words(lowering *self, size_t count) {
    frame *shared = self->frame;
    shared->words += count;
    LLVMSetOperand(frame_of(self, shared->owner), 0, LLVMConstInt(self->i64, shared->words, false));
    return LLVMConstInt(self->i64, shared->words - count, false);
}

static LLVMValueRef frame_storage(lowering *self, const inst *owner, size_t words) {
    lowered *entry = &self->table[owner->id];
    if (entry->frame != self->frame) {
        entry->frame = self->frame;
        entry->storage = reserve_words(self, words);
    }
    return frame_address(self, self->builder, self->function, entry->storage);
}

void frame_store(lowering *self, LLVMValueRef function, LLVMValueRef offset, LLVMValueRef content) {
    LLVMBuildStore(self->builder, content, frame_address(self, self->builder, function, offset));
}

static void put_in_frame(lowering *self, const inst *wanted, emitted *source) {
    const scope *home = source->scope;
    LLVMValueRef offset = reserve_words(self, 1);
    if (home->is_finished && home->frame == self->frame) {
        LLVMBasicBlockRef current = LLVMGetInsertBlock(self->builder);
        LLVMPositionBuilderBefore(self->builder, LLVMGetNextInstruction(source->value));
        frame_store(self, home->function, offset, source->value);
        LLVMPositionBuilderAtEnd(self->builder, current);
    } else {
        ARENA_PUSH(self->code->memory, self->segments->from_outside, (captured){wanted, *source});
    }
    source->frame = self->frame;
    source->offset = offset;
}

void frame_import(lowering *self, const inst *wanted) {
    emitted *slot = &self->table[wanted->id].views[VIEW_NATURAL];
    if (slot->frame != self->frame) {
        put_in_frame(self, wanted, slot);
    }
    ARENA_PUSH(self->code->memory, self->segments->borrowed, (captured){wanted, *slot});
    /* As late as serves all that follows, since each value that waits needs a register. */
    LLVMBuilderRef builder = self->scope == self->outermost ? self->builder : self->entry_builder;
    slot->value = LLVMBuildLoad2(builder, LLVMTypeOf(slot->value),
                                 frame_address(self, builder, self->function, slot->offset), "");
    slot->scope = self->outermost;
    slot->depth = 0;
}

LLVMValueRef capture(lowering *self, const inst *outside) {
    LLVMValueRef place =
        word_at(self, self->entry_builder, LLVMGetParam(self->function, TASK_CAPTURES),
                self->captures->count);
    ARENA_PUSH(self->code->memory, *self->captures,
               (captured){outside, self->table[outside->id].views[VIEW_NATURAL]});
    return LLVMBuildLoad2(self->entry_builder, machine_type(self, outside->type), place, "");
}

/* In a function that has segments, any of them may want it. */
LLVMValueRef scratch_memory(lowering *self, const inst *leaf) {
    size_t words = ((size_t)leaf->integer + 7) / 8;
    if (self->frame->has_segments) {
        return frame_storage(self, leaf, words);
    }
    LLVMValueRef *storage = &self->table[leaf->id].storage;
    if (!is_own_alloca(self, *storage)) {
        *storage = new_alloca(self, LLVMArrayType2(self->i64, words));
    }
    return *storage;
}

LLVMValueRef variable_storage(lowering *self, const inst *variable) {
    if (self->table[variable->id].cutting.is_shared) {
        return frame_storage(self, variable, 1);
    }
    LLVMValueRef *storage = &self->table[variable->id].storage;
    if (!is_own_alloca(self, *storage)) {
        /* A variable may be read before it is set, on a path that then ignores the value. */
        *storage = new_alloca(self, machine_type(self, variable->type));
        LLVMBuildStore(self->entry_builder, LLVMConstNull(machine_type(self, variable->type)),
                       *storage);
    }
    return *storage;
}

LLVMValueRef read_variable(lowering *self, const inst *variable) {
    return LLVMBuildLoad2(self->builder, machine_type(self, variable->type),
                          variable_storage(self, variable), "");
}

LLVMValueRef lane_storage(lowering *self, const inst *variable) {
    LLVMValueRef *storage = &self->table[variable->id].lane_storage;
    if (!is_own_alloca(self, *storage) ||
        LLVMGetVectorSize(LLVMGetAllocatedType(*storage)) != (unsigned)self->lanes) {
        LLVMTypeRef type =
            LLVMVectorType(machine_type(self, variable->type), (unsigned)self->lanes);
        *storage = new_alloca(self, type);
        LLVMBuildStore(self->entry_builder, LLVMConstNull(type), *storage);
    }
    return *storage;
}
