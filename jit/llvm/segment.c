/* A long function is lowered as a run of short ones, because several of LLVM's passes take time
 * that grows faster than a function's size. A value that a later segment turns out to need goes
 * through the frame, which is memory that they all share. */
#include "jit/llvm/lower.h"

enum { SEGMENT_WEIGHT = 400, ANCHOR_WEIGHT = 20, LOOP_WEIGHT = 20 };
enum { FRAME, SLOTS };

/* Returns the instruction's weight, and notes `statement` as the last so far to use its cells. */
static size_t survey(const inst *placed, size_t statement, size_t *last_use, size_t *reach) {
    size_t weight =
        placed->op == OP_ANCHOR ? ANCHOR_WEIGHT : (placed->op == OP_FOR ? LOOP_WEIGHT : 1);
    if (placed->op == OP_GET || placed->op == OP_SET) {
        size_t *last = &last_use[placed->target->id];
        *last = statement > *last ? statement : *last;
        *reach = *last > *reach ? *last : *reach;
    }
    for (int arm = 0; arm < 2; arm++) {
        FOR_EACH_INST (each, arm ? &placed->otherwise : &placed->body) {
            weight += survey(each, statement, last_use, reach);
        }
    }
    return weight;
}

/* The first instruction of each segment. A cell belongs to one function, so no cut comes between
 * two uses of one. */
static inst_list find_cuts(lowering *self, const block *body) {
    arena *memory = self->code->memory;
    size_t *last_use = ARENA_ARRAY(memory, size_t, self->code->inst_count + 1);
    size_t statement = 0, weight = 0, reach = 0;
    FOR_EACH_INST (each, body) {
        weight += survey(each, ++statement, last_use, &reach);
    }
    inst_list cuts = {0};
    if (weight < (size_t)2 * SEGMENT_WEIGHT) {
        return cuts;
    }
    statement = reach = 0;
    FOR_EACH_INST (each, body) {
        if (++statement > reach && weight >= SEGMENT_WEIGHT) {
            ARENA_PUSH(memory, cuts, each);
            weight = 0;
        }
        weight += survey(each, statement, last_use, &reach);
    }
    return cuts;
}

static LLVMValueRef frame_address(lowering *self, LLVMBuilderRef builder, LLVMValueRef function,
                                  LLVMValueRef offset) {
    const segments *all = self->segments;
    return LLVMBuildGEP2(builder, self->i64,
                         function == all->whole ? all->frame : LLVMGetParam(function, FRAME),
                         &offset, 1, "");
}

static LLVMValueRef reserve_words(lowering *self, size_t count) {
    self->segments->words += count;
    return LLVMConstInt(self->i64, self->segments->words - count, false);
}

LLVMValueRef frame_scratch(lowering *self, const inst *stack) {
    LLVMValueRef *offset = &self->table[stack->id].storage;
    *offset = *offset ? *offset : reserve_words(self, ((size_t)stack->integer + 7) / 8);
    return frame_address(self, self->builder, self->function, *offset);
}

LLVMValueRef frame_import(lowering *self, const emitted *earlier) {
    LLVMValueRef offset = reserve_words(self, 1);
    LLVMBasicBlockRef current = LLVMGetInsertBlock(self->builder);
    LLVMPositionBuilderBefore(self->builder,
                              LLVMGetBasicBlockTerminator(earlier->scope->last_block));
    LLVMBuildStore(self->builder, earlier->value,
                   frame_address(self, self->builder, earlier->scope->function, offset));
    LLVMPositionBuilderAtEnd(self->builder, current);
    return LLVMBuildLoad2(self->entry_builder, LLVMTypeOf(earlier->value),
                          frame_address(self, self->entry_builder, self->function, offset), "");
}

/* Leaves what the segment computed visible to those after it, and returns its scope. */
static scope *lower_segment(lowering *self, const inst *first, const inst *end) {
    lowering outer = *self;
    LLVMBasicBlockRef current = LLVMGetInsertBlock(self->builder),
                      entry = LLVMGetInsertBlock(self->entry_builder);
    LLVMTypeRef parameters[] = {self->pointer, self->pointer},
                type = LLVMFunctionType(self->pointer, parameters, 2, false);
    LLVMValueRef segment = LLVMAddFunction(self->module, "jibe.segment", type);
    LLVMSetLinkage(segment, LLVMInternalLinkage);
    function_open(self, segment, false);
    scope *computed = self->scope;
    self->slots = LLVMGetParam(segment, SLOTS);
    for (; first != end; first = first->next) {
        lower_placed(self, first);
    }
    self->slots = NULL;
    computed->last_block = LLVMGetInsertBlock(self->builder);
    function_close(self);
    computed->is_open = true;

    *self = outer;
    LLVMPositionBuilderAtEnd(self->builder, current);
    LLVMPositionBuilderAtEnd(self->entry_builder, entry);
    debug_locate(self, self->origin);
    LLVMValueRef args[] = {self->segments->frame,
                           self->slots ? self->slots : LLVMConstNull(self->pointer)};
    leave_on_error(self, LLVMBuildCall2(self->builder, type, segment, args, 2, ""));
    return computed;
}

void lower_body(lowering *self, const block *body) {
    inst_list cuts = find_cuts(self, body);
    if (cuts.count < 2) {
        lower_block(self, body);
        return;
    }
    segments *all = self->segments = ARENA_NEW(self->code->memory, segments);
    all->whole = self->function;
    all->frame = LLVMBuildArrayAlloca(self->entry_builder, self->i64, LLVMConstNull(self->i64), "");
    self->scope->last_block = LLVMGetInsertBlock(self->builder);
    continue_in(self, new_block(self));
    struct {
        scope **items;
        size_t count;
    } scopes = {0};
    for (size_t i = 0; i < cuts.count; i++) {
        ARENA_PUSH(
            self->code->memory, scopes,
            lower_segment(self, cuts.items[i], i + 1 < cuts.count ? cuts.items[i + 1] : NULL));
    }
    for (size_t i = 0; i < scopes.count; i++) {
        scopes.items[i]->is_open = false;
    }
    LLVMSetOperand(all->frame, 0, LLVMConstInt(self->i64, all->words + 1, false));
}
