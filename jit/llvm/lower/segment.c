/* A long block is lowered as a run of short functions, because several of LLVM's passes take time
 * that grows faster than a function's size. What passes between them goes through the frame, which
 * is memory of the function or the task that they are all part of.
 *
 * A segment returns NULL, an error, or the number of a construct around it that is to be left. */
#include "jit/llvm/lower/lower.h"

static void give_back(lowering *self, const captured *taken) {
    self->table[taken->value->id].views[VIEW_NATURAL] = taken->outside;
}

void leave_construct(lowering *self, const inst *construct) {
    LLVMBasicBlockRef exit = self->table[construct->id].exit;
    if (LLVMGetBasicBlockParent(exit) != self->function) {
        segments *all = self->segments;
        size_t index = 0;
        while (index < all->left.count && all->left.items[index] != construct) {
            index++;
        }
        if (index == all->left.count) {
            ARENA_PUSH(self->code->memory, all->left, construct);
        }
        LLVMValueRef number = LLVMConstInt(self->i64, index + 1, false);
        LLVMBuildStore(self->builder, LLVMConstIntToPtr(number, self->pointer), self->error);
        exit = self->leave_function;
    }
    jump_if(self, NULL, exit);
}

static LLVMTypeRef segment_type(const lowering *self) {
    return LLVMFunctionType(self->pointer, (LLVMTypeRef[]){self->pointer, self->pointer}, 2, false);
}

/* Moves `*next` to the following segment. The scope stays open, for those to import from. */
static scope *lower_segment(lowering *self, segments *all, const inst **next) {
    lowering outer = *self;
    LLVMBasicBlockRef current = LLVMGetInsertBlock(self->builder),
                      entry = LLVMGetInsertBlock(self->entry_builder);
    LLVMValueRef segment = LLVMAddFunction(self->module, "jibe.segment", segment_type(self));
    LLVMSetLinkage(segment, LLVMInternalLinkage);
    function_open(self, segment, false);
    self->scope->frame = self->frame = outer.frame;
    self->segments = all;
    self->captures = NULL;
    self->slots = LLVMGetParam(segment, SEGMENT_SLOTS);
    scope *computed = self->scope;
    do {
        lower_placed(self, *next);
        *next = (*next)->next;
    } while (*next && !self->table[(*next)->id].cutting.starts_segment);
    self->slots = NULL;
    function_close(self);
    computed->is_open = computed->is_finished = true;
    while (all->borrowed.count) {
        give_back(self, &all->borrowed.items[--all->borrowed.count]);
    }

    *self = outer;
    LLVMPositionBuilderAtEnd(self->builder, current);
    LLVMPositionBuilderAtEnd(self->entry_builder, entry);
    debug_locate(self, self->origin);
    return computed;
}

static void pass_from_outside(lowering *self, const segments *all) {
    for (size_t i = 0; i < all->from_outside.count; i++) {
        const captured *passed = &all->from_outside.items[i];
        LLVMValueRef offset = self->table[passed->value->id].views[VIEW_NATURAL].offset;
        give_back(self, passed);
        frame_store(self, self->function, offset, lower_value(self, passed->value));
    }
}

/* Acts on an outcome that is not NULL. */
static void leave_as_told(lowering *self, const segments *all, LLVMValueRef outcome) {
    LLVMValueRef number = LLVMBuildPtrToInt(self->builder, outcome, self->i64, "");
    for (size_t i = 0; i < all->left.count; i++) {
        LLVMBasicBlockRef other = new_block(self);
        jump_if(self,
                LLVMBuildICmp(self->builder, LLVMIntNE, number,
                              constant_like(number, (int64_t)i + 1), ""),
                other);
        leave_construct(self, all->left.items[i]);
        continue_in(self, other);
    }
    leave_on_error(self, outcome);
}

void lower_segments(lowering *self, const block *body) {
    segments all = {0};
    struct {
        scope **items;
        size_t count;
    } made = {0};
    LLVMValueRef args[] = {[SEGMENT_FRAME] = frame_of(self, self->function),
                           [SEGMENT_SLOTS] =
                               self->slots ? self->slots : LLVMConstNull(self->pointer)};
    for (const inst *next = body->first; next;) {
        ARENA_PUSH(self->code->memory, made, lower_segment(self, &all, &next));
    }
    for (size_t i = 0; i < made.count; i++) {
        made.items[i]->is_open = false;
    }
    scope_open(self);
    pass_from_outside(self, &all);
    scope_close(self);

    LLVMValueRef outcome = new_alloca(self, self->pointer);
    LLVMBasicBlockRef stopped = new_block(self), after = new_block(self);
    for (size_t i = 0; i < made.count; i++) {
        LLVMValueRef result =
            LLVMBuildCall2(self->builder, segment_type(self), made.items[i]->function, args, 2, "");
        LLVMBuildStore(self->builder, result, outcome);
        jump_if(self, LLVMBuildIsNotNull(self->builder, result, ""), stopped);
    }
    jump_if(self, NULL, after);
    continue_in(self, stopped);
    leave_as_told(self, &all, read_alloca(self, outcome));
    continue_in(self, after);
}
