/* Lowering the typed IR to LLVM IR, once the passes have scheduled it. Each instruction is
 * translated where it stands, and by itself.
 *
 * Each part below calls only those above it. */
#ifndef JIT_LLVM_LOWER_LOWER_H
#define JIT_LLVM_LOWER_LOWER_H

#include "jit/ir/host.h"
#include "jit/ir/typed.h"
#include "jit/llvm/provider/api.h"
#include "jit/types/scalar.h"

/* What an instruction has become. */
typedef struct lowered {
    LLVMValueRef value;     /* for a variable, its alloca; inside a handler, that of its error */
    LLVMValueRef function;  /* for which a symbol's value was made */
    LLVMBasicBlockRef exit; /* of a construct, once something leaves it */
} lowered;

typedef struct debug_info debug_info;

typedef struct lowering {
    program *code;
    const codegen_options *options;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder, entry_builder;
    LLVMTypeRef i1, i8, i32, i64, pointer;
    lowered *table;    /* by id */
    debug_info *debug; /* NULL without line tables */

    LLVMValueRef function;
    lowered outermost; /* the function itself, as the handler of last resort */
} lowering;

/* ---- Building blocks (build.c) ---- */

LLVMTypeRef machine_type(const lowering *self, jibe_kind type);
unsigned lanes_of(LLVMValueRef value); /* 0 for a scalar */
LLVMTypeRef shaped_like(LLVMTypeRef element, LLVMValueRef model);
LLVMValueRef constant_like(LLVMValueRef model, int64_t number);
LLVMValueRef splat(lowering *self, LLVMValueRef scalar, unsigned lanes);

/* Lane i of the result is lane `pick(i, context)` of the two vectors laid end to end. */
LLVMValueRef shuffle(lowering *self, LLVMValueRef first, LLVMValueRef second, unsigned lanes,
                     int (*pick)(int lane, const int *context), const int *context);
LLVMValueRef lanes_from(lowering *self, LLVMValueRef vector, int first, unsigned lanes);
LLVMValueRef new_alloca(lowering *self, LLVMTypeRef type);
LLVMValueRef read_alloca(lowering *self, LLVMValueRef variable);
LLVMBasicBlockRef new_block(lowering *self);

/* Jumps to `target` and goes on in `next`, which for the second is the same block. */
void jump_to_and_go_on(lowering *self, LLVMBasicBlockRef target, LLVMBasicBlockRef next);
void continue_in(lowering *self, LLVMBasicBlockRef next);

/* Jumps to `target` if `condition` holds, or always for NULL, and goes on in a new block. */
void jump_if(lowering *self, LLVMValueRef condition, LLVMBasicBlockRef target);
void jump_if_likely(lowering *self, LLVMValueRef condition, LLVMBasicBlockRef target);
LLVMValueRef call_named(lowering *self, const char *name, LLVMTypeRef result, unsigned count,
                        LLVMValueRef *args);
LLVMValueRef intrinsic(lowering *self, const char *name, unsigned count, LLVMTypeRef *overloads);
LLVMValueRef call_intrinsic(lowering *self, const char *name, unsigned count, LLVMValueRef *args);
void add_attribute(lowering *self, LLVMValueRef function, const char *name);
LLVMValueRef symbol_named(lowering *self, const char *name);
LLVMValueRef private_constant(lowering *self, LLVMValueRef content); /* its address */
LLVMValueRef constant_bytes(lowering *self, const inst *bytes);

/* ---- Line tables (debug.c). Each does nothing unless the options ask for them. ---- */

void debug_open(lowering *self);
void debug_close(lowering *self);

/* Says where the next code comes from. */
void debug_locate(lowering *self, const origin *place);

/* ---- Large stack frames (stack.c) ---- */

/* Runs after LLVM's passes. `known_frame` is 0, or the largest frame that LLVM has warned of. */
void check_large_frames(lowering *self, uint64_t known_frame);
bool has_small_variables(const lowering *self, LLVMValueRef function);
uint64_t frame_in_warning(const char *message); /* 0 for any other message */

/* ---- Callbacks (plain_entry.c) ---- */

/* Puts the function that `options->plain` describes in front of the entry, which it may mark to be
 * inlined. It cannot itself be given a check for a large frame. */
void lower_plain_entry(lowering *self, bool inlines);

/* ---- Operands (value.c), and pure operations (operation.c, math.c, lanes.c) ---- */

LLVMTypeRef type_of(const lowering *self, const inst *value);
LLVMValueRef value_of(lowering *self, const inst *operand);

LLVMValueRef emit_operation(lowering *self, const inst *operation, LLVMValueRef *args);
LLVMValueRef emit_arithmetic(lowering *self, opcode op, jibe_kind type, LLVMValueRef left,
                             LLVMValueRef right);
LLVMValueRef emit_math(lowering *self, const inst *operation, LLVMValueRef *args);
LLVMValueRef emit_across_lanes(lowering *self, const inst *operation, LLVMValueRef *args);

/* ---- Memory (access.c), and instructions that may fail (check.c) ---- */

LLVMValueRef lower_access(lowering *self, const inst *access);

/* The block after a construct, or for NULL the one that returns. */
LLVMBasicBlockRef exit_of(lowering *self, const inst *construct);
void lower_check(lowering *self, const inst *check);
void lower_raise(lowering *self, LLVMValueRef error, const inst *handler);
LLVMValueRef lower_call(lowering *self, const inst *call);
void lower_poll(lowering *self, const inst *poll);

/* ---- Blocks (control.c), and functions (module.c) ---- */

void lower_block(lowering *self, const block *body);

lowering lowering_open(program *code, const codegen_options *options, LLVMContextRef context);
void lowering_close(lowering *self);

/* Fills `module`. Throws through the program's arena. */
void lower_program(lowering *self);

#endif
