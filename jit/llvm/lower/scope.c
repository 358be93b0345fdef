/* Which of the values made so far are visible, and which loops are open. */
#include "jit/llvm/lower/lower.h"

void scope_open(lowering *self) {
    scope *opened = ARENA_NEW(self->code->memory, scope);
    *opened = (scope){
        .is_open = true, .function = self->function, .frame = self->frame, .outer = self->scope};
    self->scope = opened;
}

void scope_close(lowering *self) {
    self->scope->is_open = false;
    self->scope = self->scope->outer;
}

int current_depth(const lowering *self) {
    return self->level ? self->level->depth : 0;
}

void level_open(lowering *self, LLVMBasicBlockRef header) {
    level *opened = ARENA_NEW(self->code->memory, level);
    *opened = (level){LLVMGetInsertBlock(self->builder), self->scope, current_depth(self) + 1,
                      self->level};
    self->level = opened;
    continue_in(self, header);
    scope_open(self);
}

void level_close(lowering *self) {
    scope_close(self);
    self->level = self->level->outer;
}

void define(lowering *self, const inst *defined, view how, LLVMValueRef value) {
    self->table[defined->id].views[how] =
        (emitted){.value = value, .scope = self->scope, .depth = current_depth(self)};
}
